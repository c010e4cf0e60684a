pub const BPMN: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";

/// The namespaces that the reader tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// That of attributes without a prefix.
    None,
    Bpmn,
    Dmn,
    Diagram,
    /// Our own extensions.
    Bw,
    Zeebe,
    /// Camunda 7, and Flowable and Activiti, which it descends from.
    Camunda,
    /// Camunda Modeler, which notes the engine that a file is for.
    Modeler,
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
            "http://camunda.org/schema/modeler/1.0" => Self::Modeler,
            "http://camunda.org/schema/1.0/dmn" | "http://operaton.org/schema/1.0/bpmn" => Self::Camunda,
            _ => Self::of_dmn(uri).unwrap_or(Self::Other),
        }
    }

    /// Each version of DMN has namespaces of its own, which differ by a date.
    fn of_dmn(uri: &str) -> Option<Self> {
        let (_, part) = uri.split_once("://www.omg.org/spec/DMN/")?.1.split_once('/')?;
        match part.trim_end_matches('/') {
            "MODEL" | "dmn.xsd" | "dmn11.xsd" => Some(Self::Dmn),
            "DMNDI" => Some(Self::Diagram),
            _ => None,
        }
    }
}
