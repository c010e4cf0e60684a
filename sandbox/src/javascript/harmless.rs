//! Recognises programs that can change no object: they may only compute, declare and assign to names.
//!
//! Object literals are not harmless, because a member such as `toJSON: eval` is called without a call being written.

use boa_engine::ast::expression::OptionalOperationKind;
use boa_engine::ast::expression::operator::{assign::AssignTarget, unary::UnaryOp, update::UpdateTarget};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::pattern::Pattern;
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::ast::{Declaration, Expression, Statement};
use std::ops::ControlFlow;

pub fn is_harmless(body: &FunctionBody) -> bool {
    Harmless.visit_function_body(body).is_continue()
}

struct Harmless;

impl Harmless {
    fn descend_if(&mut self, allowed: bool, node: &impl VisitWith) -> ControlFlow<()> {
        if allowed {
            node.visit_with(self)
        } else {
            ControlFlow::Break(())
        }
    }
}

impl<'ast> Visitor<'ast> for Harmless {
    type BreakTy = ();

    fn visit_statement(&mut self, statement: &'ast Statement) -> ControlFlow<()> {
        use Statement::{Block, Empty, Expression, If, Return, Var};
        self.descend_if(
            matches!(statement, Block(_) | Empty | Expression(_) | If(_) | Return(_) | Var(_)),
            statement,
        )
    }

    fn visit_declaration(&mut self, declaration: &'ast Declaration) -> ControlFlow<()> {
        self.descend_if(matches!(declaration, Declaration::Lexical(_)), declaration)
    }

    fn visit_pattern(&mut self, _: &'ast Pattern) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    fn visit_expression(&mut self, expression: &'ast Expression) -> ControlFlow<()> {
        let allowed = match expression {
            Expression::Identifier(_)
            | Expression::Literal(_)
            | Expression::ArrayLiteral(_)
            | Expression::TemplateLiteral(_)
            | Expression::PropertyAccess(_)
            | Expression::Binary(_)
            | Expression::Conditional(_)
            | Expression::Parenthesized(_) => true,
            Expression::Unary(unary) => unary.op() != UnaryOp::Delete,
            Expression::Assign(assign) => matches!(assign.lhs(), AssignTarget::Identifier(_)),
            Expression::Update(update) => matches!(update.target(), UpdateTarget::Identifier(_)),
            Expression::Optional(optional) => !optional
                .chain()
                .iter()
                .any(|link| matches!(link.kind(), OptionalOperationKind::Call { .. })),
            _ => false,
        };
        self.descend_if(allowed, expression)
    }
}
