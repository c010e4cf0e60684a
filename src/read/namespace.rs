pub const BPMN: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";

/// The namespaces that the reader tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// That of attributes without a prefix.
    None,
    Bpmn,
    Diagram,
    /// Our own extensions.
    Bw,
    Zeebe,
    /// Camunda 7, and Flowable and Activiti, which it descends from.
    Camunda,
    Other,
}

impl Namespace {
    pub fn of(uri: &str) -> Self {
        match uri {
            BPMN | "https://www.omg.org/spec/BPMN/20100524/MODEL" => Self::Bpmn,
            "http://www.omg.org/spec/BPMN/20100524/DI" => Self::Diagram,
            "urn:bpmn-wasm:1" => Self::Bw,
            "http://camunda.org/schema/zeebe/1.0" => Self::Zeebe,
            "http://camunda.org/schema/1.0/bpmn" | "http://activiti.org/bpmn" | "http://flowable.org/bpmn" => {
                Self::Camunda
            }
            _ => Self::Other,
        }
    }
}
