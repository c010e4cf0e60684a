use super::{Error, JsonView, Variables};

/// What the handler of an ad-hoc sub-process answers.
#[derive(Default)]
pub(crate) struct AdHocAnswer {
    /// Element ids, each with the local variables of its run.
    pub activate: Vec<(String, Variables)>,
    pub variables: Variables,
    pub cancel_remaining: bool,
    pub done: bool,
}

impl AdHocAnswer {
    /// Reads the result of the sub-process's job.
    pub fn read(result: &Variables) -> Result<Self, Error> {
        let mut answer = Self::default();
        for (name, value) in result.views() {
            match name {
                "activate" if value.is_list() => {
                    for (index, item) in value.items().enumerate() {
                        answer
                            .activate
                            .push(read_activation(item, &format!("activate[{index}]"))?);
                    }
                }
                "activate" => return Err(wrong(name, "must be a list")),
                "variables" => answer.variables = read_variables(value, name)?,
                "cancelRemaining" => answer.cancel_remaining = read_flag(value, name)?,
                "done" => answer.done = read_flag(value, name)?,
                _ => {
                    return Err(wrong(
                        name,
                        "is unknown; expected activate, variables, cancelRemaining or done",
                    ));
                }
            }
        }
        if answer.done && !answer.activate.is_empty() {
            return Err(wrong("activate", "must be empty once it is done"));
        }
        Ok(answer)
    }
}

fn read_activation(item: JsonView<'_>, path: &str) -> Result<(String, Variables), Error> {
    let Some(element_id) = item.member("elementId").and_then(JsonView::as_str) else {
        return Err(wrong(path, "must be an object with an elementId"));
    };
    let mut variables = Variables::default();
    for (name, value) in item.members() {
        let path = format!("{path}.{name}");
        match &*name {
            "elementId" => {}
            "variables" => variables = read_variables(value, &path)?,
            _ => return Err(wrong(&path, "is unknown; expected elementId or variables")),
        }
    }
    Ok((element_id.into(), variables))
}

fn read_variables(value: JsonView<'_>, path: &str) -> Result<Variables, Error> {
    if !value.is_object() {
        return Err(wrong(path, "must be an object"));
    }
    Ok(Variables::from_object(value))
}

fn read_flag(value: JsonView<'_>, path: &str) -> Result<bool, Error> {
    value.as_bool().ok_or_else(|| wrong(path, "must be true or false"))
}

fn wrong(path: &str, complaint: &str) -> Error {
    Error::argument(format!("in the answer to an ad-hoc sub-process, {path} {complaint}")).with("option", path)
}
