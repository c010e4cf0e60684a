use super::ExpressionIx;
pub use bpmn_wasm_sandbox::dmn::Shape;
use std::rc::Rc;

/// What a business-rule task evaluates.
pub struct Decision {
    /// Gives the decision's id.
    pub decision: ExpressionIx,
    /// The variable that gets the result. If there is none, each entry of a result that is a context becomes a variable.
    pub result: Option<Rc<str>>,
    pub shape: Shape,
    /// The local variable that gets the list of all result rows, whatever the shape.
    pub rows: Option<Rc<str>>,
}
