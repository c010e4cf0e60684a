use super::ExpressionIx;
pub use bpmn_wasm_sandbox::dmn::Shape;
use std::rc::Rc;

/// What a business-rule task evaluates.
pub struct Decision {
    /// Gives the decision's id.
    pub decision: ExpressionIx,
    /// Without it, the entries of a result that is a context become variables.
    pub result: Option<Rc<str>>,
    pub shape: Shape,
}
