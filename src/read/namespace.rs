use super::vendor::Schema;

pub const BPMN: &str = "http://www.omg.org/spec/BPMN/20100524/MODEL";

/// The namespaces that the reader tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Namespace {
    /// An attribute without a prefix is in no namespace.
    None,
    Bpmn,
    Dmn,
    Diagram,
    /// Our own extensions.
    Bw,
    /// The parameters of the simulator BIMP.
    Bimp,
    Vendor(Schema),
    /// An attribute such as `xmlns` or `xmlns:bw`, whose value is the namespace that it declares.
    Declaration,
    Other,
}

impl Namespace {
    pub fn of(uri: &str) -> Self {
        if let Some(schema) = Schema::of(uri) {
            return Self::Vendor(schema);
        }
        match uri {
            BPMN | "https://www.omg.org/spec/BPMN/20100524/MODEL" => Self::Bpmn,
            "http://www.omg.org/spec/BPMN/20100524/DI" => Self::Diagram,
            "urn:bpmn-wasm:1" => Self::Bw,
            "http://www.qbp-simulator.com/Schema201212" => Self::Bimp,
            "http://www.w3.org/2000/xmlns/" => Self::Declaration,
            _ => Self::of_dmn(uri).unwrap_or(Self::Other),
        }
    }

    /// Each version of DMN has namespaces of its own, which differ by a date.
    fn of_dmn(uri: &str) -> Option<Self> {
        let (_scheme, path) = uri.split_once("://www.omg.org/spec/DMN/")?;
        let (_date, part) = path.split_once('/').unwrap_or((path, ""));
        match part.trim_end_matches('/') {
            "" | "MODEL" | "dmn.xsd" | "dmn11.xsd" => Some(Self::Dmn),
            "DMNDI" => Some(Self::Diagram),
            _ => None,
        }
    }
}
