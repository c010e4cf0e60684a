use super::ExpressionIx;
use std::rc::Rc;

/// What an event catches or throws.
pub enum Trigger {
    Message(MessageTrigger),
    Signal(SignalTrigger),
    Timer(TimerTrigger),
    Condition {
        condition: ExpressionIx,
        /// The paths that the author says it reads. The empty path stands for every variable.
        depends_on: Option<Vec<Vec<String>>>,
        /// It fires at each change after which it is true, and need not turn false in between.
        repeats: bool,
    },
    Error(Coded),
    Escalation(Coded),
    Link(String),
    /// The user of a simulation fires the event.
    Manual,
    Terminate,
    Cancel,
    Compensate {
        /// For a throw, this is the id of the one activity to undo. For a boundary event, it is the id of its handler.
        activity: Option<String>,
        waits: bool,
    },
}

pub struct MessageTrigger {
    pub name: ExpressionIx,
    /// The parts of the subscription's or the throw's own key, if it has one.
    pub key: Vec<ExpressionIx>,
    /// It may go without a key even within parallel iterations.
    pub key_is_optional: bool,
    /// The key of a boundary event is evaluated outside its activity, and so cannot read the activity's inputs.
    pub key_is_outside: bool,
    /// The address of the receiver that a message flow from the thrower names.
    pub receiver: Option<Rc<str>>,
}

#[derive(Clone, Copy)]
pub struct SignalTrigger {
    pub name: ExpressionIx,
    /// A throw reaches only its own instance, and a catcher hears only such throws.
    pub is_local: bool,
}

#[derive(Clone, Copy)]
pub struct TimerTrigger {
    pub form: TimerForm,
    pub value: ExpressionIx,
    /// In a cron expression, Sunday is 1 and not 0.
    pub quartz: bool,
    /// In a cron expression, a day must fit both the day of the month and the weekday, and not just one of them.
    pub needs_both_days: bool,
    /// A cycle whose start has passed occurs at once, and its count begins there.
    pub makes_up_start: bool,
    /// The date after which a cycle no longer occurs.
    pub end: Option<ExpressionIx>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimerForm {
    Date,
    Duration,
    Cycle,
}

/// An error or escalation.
pub struct Coded {
    /// A catcher without a code catches every code.
    pub code: Option<ExpressionIx>,
    /// The text that a throw sends with the code.
    pub message: Option<ExpressionIx>,
    /// Where a catcher puts the code and the message.
    pub code_variable: Option<Rc<str>>,
    pub message_variable: Option<Rc<str>>,
}

/// How a message that comes without a key gets one from its variables.
#[derive(Clone)]
pub struct KeyRule {
    pub message: ExpressionIx,
    pub parts: Vec<ExpressionIx>,
}

impl Trigger {
    /// Whether catching it opens a wait. The others are looked for by whoever throws them.
    pub fn is_awaited(&self) -> bool {
        matches!(
            self,
            Self::Message(_) | Self::Signal(_) | Self::Timer(_) | Self::Condition { .. } | Self::Manual
        )
    }
}
