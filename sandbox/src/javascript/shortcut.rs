//! A second form of a harmless program, which takes its variables as parameters.
//!
//! It runs in about half the time, because no property is made or looked up. It fits only when every name is set.

use super::realm::Given;
use super::syntax::{CLOSE, OPEN};
use boa_engine::ast::expression::operator::{Assign, Update};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::ast::{Expression, Statement};
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction, Source};
use boa_gc::{Gc, GcRefCell};
use std::ops::ControlFlow;

pub struct Shortcut {
    names: Vec<PropertyKey>,
    function: JsObject,
}

/// Passes values to a shortcut, and takes them back as they are at its end.
pub struct Parameters {
    values: Gc<GcRefCell<Vec<JsValue>>>,
    take_back: JsValue,
    arguments: Vec<JsValue>,
}

impl Shortcut {
    /// Gives none for the few names that cannot be parameters, such as `arguments` in strict mode.
    pub fn new(code: &str, reads: &[Vec<String>], writes: bool, context: &mut Context) -> Option<Self> {
        let mut names: Vec<&str> = reads.iter().map(|path| &*path[0]).collect();
        names.dedup();
        let (list, body) = (names.join(","), code.strip_prefix(OPEN)?.strip_suffix(CLOSE)?);
        // A harmless program never says `this`, so it is free to carry the way back.
        let code = match writes {
            true => format!("(function({list}){{try{{{body}}}finally{{this({list})}}}})"),
            false => format!("(({list})=>{{{body}}})"),
        };
        let function = context.eval(Source::from_bytes(&code)).ok()?.as_object()?;
        Some(Self { names: names.into_iter().map(|name| JsString::from(name).into()).collect(), function })
    }

    pub fn fits(&self, given: &[Given]) -> bool {
        self.names.iter().eq(given.iter().map(|given| &given.name))
    }
}

impl Parameters {
    pub fn new(context: &Context) -> Self {
        let values = Gc::new(GcRefCell::new(Vec::new()));
        let take_back = NativeFunction::from_copy_closure_with_captures(
            |_, last, values: &Gc<GcRefCell<Vec<JsValue>>>, _| {
                values.borrow_mut().extend_from_slice(last);
                Ok(JsValue::undefined())
            },
            values.clone(),
        );
        let take_back = FunctionObjectBuilder::new(context.realm(), take_back).build().into();
        Self { values, take_back, arguments: Vec::new() }
    }

    pub fn call(&mut self, shortcut: &Shortcut, given: &[Given], context: &mut Context) -> JsResult<JsValue> {
        self.values.borrow_mut().clear();
        self.arguments.extend(given.iter().map(|given| given.value.clone()));
        let result = shortcut.function.call(&self.take_back, &self.arguments, context);
        self.arguments.clear();
        result
    }

    pub fn last_value(&self, index: usize) -> JsValue {
        self.values.borrow().get(index).cloned().unwrap_or_default()
    }
}

/// boa reads a parameter too late in `a + (a = 5)`, so only programs whose assignments are statements get a shortcut.
/// It also leaves the value of `a++` unconverted, which matters if that is the result.
pub fn suits(body: &FunctionBody, has_result: bool) -> bool {
    InnerAssignments { has_result }.visit_function_body(body).is_continue()
}

struct InnerAssignments {
    has_result: bool,
}

impl<'ast> Visitor<'ast> for InnerAssignments {
    type BreakTy = ();

    fn visit_statement(&mut self, statement: &'ast Statement) -> ControlFlow<()> {
        match statement {
            Statement::Expression(Expression::Assign(assign)) => self.visit_expression(assign.rhs()),
            Statement::Expression(Expression::Update(_)) if !self.has_result => ControlFlow::Continue(()),
            _ => statement.visit_with(self),
        }
    }

    fn visit_assign(&mut self, _: &'ast Assign) -> ControlFlow<()> {
        ControlFlow::Break(())
    }

    fn visit_update(&mut self, _: &'ast Update) -> ControlFlow<()> {
        ControlFlow::Break(())
    }
}
