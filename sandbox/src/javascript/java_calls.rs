//! Finds what a script calls, and what it uses of `execution` and `task`.

use crate::java::names::{self, Host, Member};
use crate::wire::{Api, ExecutionUse};
use boa_engine::ast::Expression;
use boa_engine::ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_engine::ast::expression::{Identifier, Optional, OptionalOperationKind};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::property::PropertyName;
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::interner::{Interner, Sym};
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::ops::ControlFlow::{self, Continue};

type Flow = ControlFlow<Infallible>;

pub struct Call {
    pub name: String,
    /// What it is called on, such as `order.items`. A function has none.
    pub receiver: Option<String>,
    pub arguments: usize,
}

#[derive(Default)]
pub struct Found {
    /// Those on `execution` and `task` are left out.
    pub calls: Vec<Call>,
    /// The names that the script declares, assigns or gives to a member.
    pub defined: BTreeSet<String>,
    pub execution: ExecutionUse,
    pub uses_task: bool,
    /// Such as `execution.getProcessEngine`.
    pub unknown_members: Vec<String>,
}

pub fn find(body: &FunctionBody, interner: &Interner, api: Api) -> Found {
    let mut finder = Finder {
        interner,
        api,
        found: Found::default(),
    };
    let _ = finder.visit_function_body(body);
    finder.found
}

struct Finder<'a> {
    interner: &'a Interner,
    api: Api,
    found: Found,
}

impl Finder<'_> {
    fn text(&self, name: Sym) -> String {
        self.interner.resolve_expect(name).to_string()
    }

    fn field_name(&self, field: &PropertyAccessField) -> Option<String> {
        match field {
            PropertyAccessField::Const(name) => Some(self.text(name.sym())),
            PropertyAccessField::Expr(_) => None,
        }
    }

    /// The two parts of `owner.name`.
    fn member<'e>(&self, expression: &'e Expression) -> Option<(&'e Expression, String)> {
        let Expression::PropertyAccess(PropertyAccess::Simple(access)) = expression else {
            return None;
        };
        Some((access.target(), self.field_name(access.field())?))
    }

    fn spelled(&self, expression: &Expression) -> String {
        match (expression, self.member(expression)) {
            (_, Some((owner, name))) => format!("{}.{name}", self.spelled(owner)),
            (Expression::Identifier(name), _) => self.text(name.sym()),
            (Expression::Call(call), _) => format!("{}()", self.spelled(call.function())),
            _ => "(…)".into(),
        }
    }

    /// Which of the engine's objects the expression is, as `task` or `task.getExecution()` is.
    fn host(&mut self, expression: &Expression) -> Option<Host> {
        let host = match expression {
            Expression::Identifier(name) => Host::named(&self.text(name.sym()), self.api)?,
            Expression::Call(call) => self.host(call.function())?,
            _ => {
                let (Expression::Identifier(owner), name) = self.member(expression)? else {
                    return None;
                };
                let member = Host::named(&self.text(owner.sym()), self.api)?.member(&name)?;
                self.found.uses_task |= member == Member::Execution;
                (member == Member::Execution).then_some(Host::Execution)?
            }
        };
        self.found.uses_task |= host == Host::Task;
        Some(host)
    }

    /// Notes `owner.name`, and returns whether the owner is one of the engine's objects.
    fn host_member(&mut self, owner: &Expression, name: &str) -> bool {
        let Some(host) = self.host(owner) else { return false };
        match host.member(name) {
            // The script may go on to use any member of that execution.
            Some(Member::Execution) => self.found.execution = ExecutionUse::Locals,
            Some(_) => self.found.execution = self.found.execution.max(names::execution_use(name)),
            None => self.found.unknown_members.push(format!("{}.{name}", host.name())),
        }
        true
    }

    fn call(&mut self, callee: &Expression, arguments: &[Expression]) -> Flow {
        let mut call = Call {
            name: String::new(),
            receiver: None,
            arguments: arguments.len(),
        };
        if let Some((owner, name)) = self.member(callee) {
            if !self.host_member(owner, &name) {
                (call.name, call.receiver) = (name, Some(self.spelled(owner)));
                self.found.calls.push(call);
                self.visit_expression(owner)?;
            }
        } else if let Expression::Identifier(name) = callee {
            call.name = self.text(name.sym());
            self.found.calls.push(call);
        } else {
            self.visit_expression(callee)?;
        }
        arguments
            .iter()
            .try_for_each(|argument| self.visit_expression(argument))
    }

    fn optional(&mut self, optional: &Optional) -> Flow {
        for pair in optional.chain().windows(2) {
            if let OptionalOperationKind::SimplePropertyAccess { field } = pair[0].kind()
                && let OptionalOperationKind::Call { args } = pair[1].kind()
                && let Some(name) = self.field_name(field)
            {
                let receiver = Some(self.spelled(optional.target()));
                self.found.calls.push(Call {
                    name,
                    receiver,
                    arguments: args.len(),
                });
            }
        }
        optional.visit_with(self)
    }
}

impl<'ast> Visitor<'ast> for Finder<'_> {
    type BreakTy = Infallible;

    fn visit_expression(&mut self, expression: &'ast Expression) -> Flow {
        if let Some((owner, name)) = self.member(expression) {
            if self.host_member(owner, &name) {
                return Continue(());
            }
            return self.visit_expression(owner);
        }
        match expression {
            Expression::Call(call) => self.call(call.function(), call.args()),
            Expression::New(new) => self.call(new.constructor(), new.arguments()),
            Expression::Optional(optional) => self.optional(optional),
            Expression::Identifier(_) => {
                // The script hands the object on, so it may use any member.
                if self.host(expression).is_some() {
                    self.found.execution = ExecutionUse::Locals;
                }
                Continue(())
            }
            _ => expression.visit_with(self),
        }
    }

    /// Reached for names that are assigned or declared, and for shorthand members.
    fn visit_identifier(&mut self, name: &'ast Identifier) -> Flow {
        self.found.defined.insert(self.text(name.sym()));
        Continue(())
    }

    /// Reached for members that are assigned or computed.
    fn visit_property_access(&mut self, access: &'ast PropertyAccess) -> Flow {
        if let PropertyAccess::Simple(simple) = access
            && let Some(name) = self.field_name(simple.field())
        {
            if self.host_member(simple.target(), &name) {
                return Continue(());
            }
            self.found.defined.insert(name);
        }
        access.visit_with(self)
    }

    fn visit_property_name(&mut self, name: &'ast PropertyName) -> Flow {
        if let Some(literal) = name.literal() {
            self.found.defined.insert(self.text(literal.sym()));
        }
        name.visit_with(self)
    }
}
