//! A generated model: the graph that the oracle plays, and the same in the scenarios' notation for the engine.

/// The node that stands for the process under test.
pub const PROCESS: usize = 0;
/// Conditions read the boolean variables `f0`, `f1` and so on.
pub const FLAGS: usize = 3;
pub const CODES: [&str; 2] = ["A", "B"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// Fired by an action.
    Outside,
    /// An error with this code, or else any.
    Error(Option<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Process,
    Start,
    End,
    ErrorEnd(usize),
    Terminate,
    Exclusive,
    Parallel,
    Inclusive,
    Task,
    /// A user or service task.
    Waiting,
    /// A script that adds one to a variable of its own.
    Counter,
    SubProcess,
    EventSubProcess,
    /// A boundary event of `host`, or the start of one of its event sub-processes.
    Catch {
        host: usize,
        trigger: Trigger,
        interrupts: bool,
    },
    /// Beyond the oracle.
    Wild,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repeat {
    Once,
    /// It completes early once `enough` iterations have.
    MultiInstance {
        count: usize,
        sequential: bool,
        enough: Option<usize>,
    },
    While {
        flag: usize,
        test_before: bool,
        maximum: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard {
    Always,
    Default,
    Flag(usize),
    /// True unless this counter is a multiple of three.
    Again(usize),
}

pub struct Node {
    pub kind: Kind,
    pub scope: usize,
    pub repeat: Repeat,
    /// Its kind and its settings in the notation.
    pub word: &'static str,
    pub settings: String,
    /// The constructs that count as reached when it is entered.
    pub constructs: Vec<&'static str>,
}

pub struct Flow {
    pub from: usize,
    pub to: usize,
    pub guard: Guard,
}

#[derive(Default)]
pub struct Model {
    pub nodes: Vec<Node>,
    pub flows: Vec<Flow>,
}

/// The node that the element id `n7` stands for.
pub fn node_of(id: &str) -> usize {
    id[1..].parse().unwrap()
}

impl Model {
    pub fn children(&self, scope: usize) -> impl Iterator<Item = usize> {
        (1..self.nodes.len()).filter(move |&node| self.nodes[node].scope == scope)
    }

    pub fn incoming(&self, node: usize) -> impl Iterator<Item = usize> {
        (0..self.flows.len()).filter(move |&flow| self.flows[flow].to == node)
    }

    pub fn outgoing(&self, node: usize) -> impl Iterator<Item = usize> {
        (0..self.flows.len()).filter(move |&flow| self.flows[flow].from == node)
    }

    pub fn notation(&self, scope: usize) -> String {
        let nodes = self.children(scope).map(|index| {
            let Node {
                word, settings, repeat, ..
            } = &self.nodes[index];
            let inside = self.notation(index);
            let inside = if inside.is_empty() {
                inside
            } else {
                format!(" {{\n{inside}}}")
            };
            format!("{word}:n{index} {settings}{}{inside}\n", repeat.notation())
        });
        let flows = self
            .flows
            .iter()
            .filter(|flow| self.nodes[flow.from].scope == scope)
            .map(|flow| {
                let guard = match flow.guard {
                    Guard::Always => String::new(),
                    Guard::Default => "[default]-".into(),
                    Guard::Flag(flag) => format!("[f{flag}]-"),
                    Guard::Again(counter) => format!("[c{counter} % 3 != 0]-"),
                };
                format!("n{} -{guard}> n{}; ", flow.from, flow.to)
            });
        nodes.chain(flows).collect()
    }
}

impl Repeat {
    fn notation(self) -> String {
        let (tag, attributes, content) = match self {
            Self::Once => return String::new(),
            Self::MultiInstance {
                count,
                sequential,
                enough,
            } => {
                let until = |n| format!("<completionCondition>nrOfCompletedInstances == {n}</completionCondition>");
                let content = format!(
                    "<loopCardinality>{count}</loopCardinality>{}",
                    enough.map(until).unwrap_or_default()
                );
                ("multiInstance", format!("isSequential='{sequential}'"), content)
            }
            Self::While {
                flag,
                test_before,
                maximum,
            } => {
                let attributes = format!("testBefore='{test_before}' loopMaximum='{maximum}'");
                (
                    "standard",
                    attributes,
                    format!("<loopCondition>f{flag}</loopCondition>"),
                )
            }
        };
        format!(" xml(<{tag}LoopCharacteristics {attributes}>{content}</{tag}LoopCharacteristics>)")
    }
}
