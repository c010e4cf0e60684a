//! The names that the library knows, so that a program's other calls can be reported when it is compiled.

use crate::wire::{Api, ExecutionUse};

/// A list of names for each number of arguments, from none up.
pub struct Methods(&'static [&'static str]);

impl Methods {
    pub fn has(&self, name: &str, arguments: usize) -> bool {
        self.0.get(arguments).is_some_and(|names| lists(names, name))
    }
}

/// Those of `juel/methods.js`, which need nothing else of the library.
pub const BASIC: Methods = Methods(&[
    "size length isEmpty isBlank toString toLowerCase toUpperCase trim intValue longValue doubleValue floatValue \
     booleanValue keySet values stringValue numberValue boolValue value elements isNull",
    "equals equalsIgnoreCase compareTo contains containsAll containsKey containsValue get startsWith endsWith \
     substring charAt indexOf lastIndexOf concat matches prop hasProp",
    "substring indexOf replace getOrDefault",
]);

pub const SPIN_READERS: Methods = Methods(&["fieldNames element elementList", "jsonPath mapTo"]);

pub const SPIN_WRITERS: Methods = Methods(&[
    "",
    "deleteProp append remove removeLast removeAt",
    "prop insertAt insertBefore insertAfter",
]);

/// Those of a date that give a date.
pub const DATE_STEPS: Methods = Methods(&[
    "toDate toDateTime toInstant withTimeAtStartOfDay",
    "plus plusYears plusMonths plusWeeks plusDays plusHours plusMinutes plusSeconds plusMillis \
     minus minusYears minusMonths minusWeeks minusDays minusHours minusMinutes minusSeconds minusMillis \
     withYear withMonthOfYear withDayOfMonth withDayOfWeek withHourOfDay withMinuteOfHour withSecondOfMinute \
     withMillisOfSecond withMillis parse",
    "",
    "withDate",
    "withTime",
]);

pub const DATE_READERS: Methods = Methods(&[
    "toLocalDate isBeforeNow isAfterNow",
    "toString isBefore isAfter isEqual before after",
]);

pub const DECISION_RESULTS: Methods = Methods(&["", "collectEntries getEntry getEntryTyped"]);

/// Only JavaScript has them, because most change their list or map.
pub const COLLECTIONS: Methods = Methods(&["iterator clear", "add addAll putAll", "add put set"]);

/// The getters of `objects.js`, which look at the whole value.
pub fn is_computed_property(name: &str) -> bool {
    let of_results = "singleResult firstResult resultList singleEntry firstEntry entryMap singleEntryTyped \
                      firstEntryTyped";
    lists(of_results, name)
}

pub fn is_type_test(method: &str) -> bool {
    lists("isObject isArray isString isNumber isBoolean isValue", method)
}

pub fn is_date_property(name: &str) -> bool {
    let names = "time millis year monthOfYear dayOfMonth dayOfWeek dayOfYear hourOfDay minuteOfHour secondOfMinute \
                 millisOfSecond";
    lists(names, name)
}

/// The property that a getter reads: `total` for `getTotal`.
pub fn property_of(method: &str) -> Option<String> {
    let property = method.strip_prefix("get").or(method.strip_prefix("is"))?;
    let mut letters = property.chars();
    let first = letters.next().filter(|first| first.is_uppercase())?;
    // JavaBeans keeps the capitals of `getURL`.
    if letters.as_str().starts_with(char::is_uppercase) {
        return Some(property.into());
    }
    Some(first.to_lowercase().chain(letters).collect())
}

/// An object that the engine gives to a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Execution,
    Task,
}

/// What a member of a [`Host`] does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Member {
    /// It tells something about the token or the task.
    Fact,
    /// It changes who is to do the task.
    Assignment,
    /// Its first argument names the one variable that it reads or writes.
    OneVariable,
    AnyVariables,
    /// It is the task's execution.
    Execution,
}

impl Host {
    pub fn named(name: &str, api: Api) -> Option<Self> {
        match name {
            "execution" => Some(Self::Execution),
            "task" if api == Api::Task => Some(Self::Task),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Execution => "execution",
            Self::Task => "task",
        }
    }

    /// What a property or method of this name is, if the object has one.
    pub fn member(self, name: &str) -> Option<Member> {
        let property = property_of(name).unwrap_or_else(|| name.into());
        let facts = match self {
            Self::Execution => {
                "id processInstanceId rootProcessInstanceId processDefinitionId processInstance businessKey \
                 processBusinessKey processInstanceBusinessKey currentActivityId activityId currentActivityName \
                 activityInstanceId currentTransitionId eventName tenantId"
            }
            Self::Task => {
                "id name assignee taskDefinitionKey executionId processInstanceId processDefinitionId eventName \
                 tenantId"
            }
        };
        let assignments = "setAssignee addCandidateUser addCandidateUsers addCandidateGroup addCandidateGroups \
                           deleteCandidateUser deleteCandidateGroup";
        let general = name.strip_suffix("Local").unwrap_or(name);
        if lists(facts, &property) {
            Some(Member::Fact)
        } else if lists("getVariable hasVariable setVariable removeVariable", general) {
            Some(Member::OneVariable)
        } else if lists(
            "getVariables variables getVariableNames variableNames setVariables",
            general,
        ) {
            Some(Member::AnyVariables)
        } else if self == Self::Task && lists(assignments, name) {
            Some(Member::Assignment)
        } else {
            (self == Self::Task && property == "execution").then_some(Member::Execution)
        }
    }
}

/// How much a known member of a [`Host`] must be told about the execution.
pub fn execution_use(member: &str) -> ExecutionUse {
    match member {
        "getVariable" | "hasVariable" | "setVariable" => ExecutionUse::Nothing,
        _ if member.ends_with("Local") => ExecutionUse::Locals,
        _ => ExecutionUse::Facts,
    }
}

pub fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}
