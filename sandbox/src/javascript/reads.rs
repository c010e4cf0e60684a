//! Finds the paths that a program may read, erring toward more.

use crate::java::names::{Host, Member};
use crate::wire::Api;
use boa_engine::ast::Expression;
use boa_engine::ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_engine::ast::expression::operator::binary::{BinaryOp, RelationalOp};
use boa_engine::ast::expression::operator::unary::UnaryOp;
use boa_engine::ast::expression::{Identifier, OptionalOperationKind, This};
use boa_engine::ast::function::{
    ArrowFunction, FormalParameterList, FunctionBody, FunctionDeclaration, FunctionExpression,
};
use boa_engine::ast::operations::{bound_names, lexically_declared_names, var_declared_names};
use boa_engine::ast::property::PropertyName;
use boa_engine::ast::statement::{Block, With};
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::interner::{Interner, Sym};
use std::collections::BTreeSet;
use std::ops::ControlFlow::{self, Break, Continue};

type Path = Vec<String>;

/// Breaks when the program may read anything.
type Flow<T = ()> = ControlFlow<(), T>;

/// Gives the `reads` and the `keyed` of [`Compiled`](crate::wire::Compiled).
///
/// With `may_change`, a variable is listed whole unless what is read of it goes straight into an operator.
pub fn paths(body: &FunctionBody, interner: &Interner, api: Api, may_change: bool) -> Option<(Vec<Path>, Vec<Path>)> {
    let mut survey = Survey {
        interner,
        api,
        may_change,
        locals: Vec::new(),
        paths: BTreeSet::new(),
        keyed: BTreeSet::new(),
        whole: BTreeSet::new(),
    };
    survey
        .function(&FormalParameterList::default(), body)
        .continue_value()?;
    let is_used_whole = |path: &Path| (1..=path.len()).any(|length| survey.whole.contains(&path[..length]));
    survey.keyed.retain(|path| !is_used_whole(path));
    Some((outermost(survey.paths), outermost(survey.keyed)))
}

fn outermost(paths: BTreeSet<Path>) -> Vec<Path> {
    let mut paths = Vec::from_iter(paths);
    paths.dedup_by(|longer, shorter| longer.starts_with(shorter));
    paths
}

struct Survey<'a> {
    interner: &'a Interner,
    api: Api,
    may_change: bool,
    /// Names known to be declared here. Missing one only lists a path too many.
    locals: Vec<Sym>,
    paths: BTreeSet<Path>,
    /// The paths of which a computed member is read.
    keyed: BTreeSet<Path>,
    /// The paths whose values are used in any other way than to read a member.
    whole: BTreeSet<Path>,
}

impl Survey<'_> {
    fn text(&self, name: Sym) -> String {
        self.interner.resolve_expect(name).to_string()
    }

    /// The member of `execution` or `task` with which a path begins.
    fn host_member(&self, path: &[String]) -> Option<Member> {
        let [owner, name, ..] = path else { return None };
        let is_basic = matches!(&**name, "getVariable" | "hasVariable" | "setVariable");
        let host = Host::named(owner, self.api).filter(|_| is_basic || self.api != Api::Plain)?;
        host.member(name)
    }

    /// Notes a value that the program gets hold of.
    fn hold(&mut self, path: Option<Path>) -> Flow {
        self.whole.extend(path.clone());
        self.read(path)
    }

    fn read(&mut self, path: Option<Path>) -> Flow {
        if let Some(mut path) = path {
            if Host::named(&path[0], self.api).is_some() {
                let reads_no_variable = matches!(self.host_member(&path), Some(Member::Fact | Member::Assignment));
                return if reads_no_variable { Continue(()) } else { Break(()) };
            }
            path.truncate(if self.may_change { 1 } else { path.len() });
            self.paths.insert(path);
        }
        Continue(())
    }

    /// Notes the object in which a path ends, as the receiver of a call or an assignment.
    fn hold_owner(&mut self, mut path: Option<Path>) -> Flow {
        path.iter_mut().for_each(|path| path.truncate((path.len() - 1).max(1)));
        self.hold(path)
    }

    fn operand(&mut self, expression: &Expression) -> Flow {
        match self.follow(expression)? {
            Some(path) if Host::named(&path[0], self.api).is_none() => {
                self.whole.insert(path.clone());
                self.paths.insert(path);
            }
            other => self.hold(other)?,
        }
        Continue(())
    }

    /// Gives the path that an expression names, still to be noted, and notes everything else in it.
    fn follow(&mut self, expression: &Expression) -> Flow<Option<Path>> {
        match expression {
            Expression::Identifier(name) => return self.root(name.sym()),
            Expression::Parenthesized(inner) => return self.follow(inner.expression()),
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => {
                let owner = self.follow(access.target())?;
                return self.member(owner, access.field());
            }
            Expression::Optional(optional) => {
                let mut path = self.follow(optional.target())?;
                for link in optional.chain() {
                    match link.kind() {
                        OptionalOperationKind::SimplePropertyAccess { field } => path = self.member(path, field)?,
                        OptionalOperationKind::PrivatePropertyAccess { .. } => self.hold(path.take())?,
                        OptionalOperationKind::Call { args } => self.call(path.take(), args)?,
                    }
                }
                return Continue(path);
            }
            Expression::Call(call) => {
                let callee = self.follow(call.function())?;
                self.call(callee, call.args())?;
            }
            Expression::TaggedTemplate(template) => {
                let callee = self.follow(template.tag())?;
                self.hold_owner(callee)?;
                template
                    .exprs()
                    .iter()
                    .try_for_each(|part| self.visit_expression(part))?;
            }
            Expression::Unary(unary) if unary.op() != UnaryOp::Delete => self.operand(unary.target())?,
            Expression::Unary(deletion) => {
                // What it deletes from is among the paths that it picks from.
                let outer = std::mem::take(&mut self.keyed);
                let path = self.follow(deletion.target())?;
                self.whole.extend(std::mem::replace(&mut self.keyed, outer));
                self.whole.extend(path.as_ref().map(|path| path[..1].to_vec()));
                self.hold(path)?;
            }
            Expression::Binary(binary) if !passes_on(binary.op()) => {
                self.operand(binary.lhs())?;
                self.operand(binary.rhs())?;
            }
            _ => expression.visit_with(self)?,
        }
        Continue(None)
    }

    fn root(&self, name: Sym) -> Flow<Option<Path>> {
        match self.text(name) {
            // A local `eval` may well be the real one.
            text if text == "eval" => Break(()),
            text if text == "undefined" || self.locals.contains(&name) => Continue(None),
            text if text == "Function" || text == "globalThis" => Break(()),
            text => Continue(Some(vec![text])),
        }
    }

    fn member(&mut self, owner: Option<Path>, field: &PropertyAccessField) -> Flow<Option<Path>> {
        match field {
            PropertyAccessField::Const(name) => match self.text(name.sym()) {
                // The constructor of any function is `Function`.
                name if name == "constructor" => Break(()),
                name => {
                    // Otherwise the whole variable would be sent for the length of a list in it.
                    if name == "length" && self.may_change {
                        self.keyed.extend(owner.clone());
                    }
                    Continue(owner.map(|path| [path, vec![name]].concat()))
                }
            },
            PropertyAccessField::Expr(key) => {
                self.keyed.extend(owner.clone());
                self.read(owner)?;
                self.operand(key)?;
                Continue(None)
            }
        }
    }

    fn call(&mut self, callee: Option<Path>, arguments: &[Expression]) -> Flow {
        let method = callee.as_deref().filter(|path| path.len() == 2);
        match (method.and_then(|path| self.host_member(path)), arguments.first()) {
            (Some(Member::Fact | Member::Assignment), _) => {}
            (Some(Member::OneVariable), Some(Expression::Literal(name))) => {
                let Some(name) = name.as_string() else { return Break(()) };
                self.whole.insert(vec![self.text(name)]);
                self.paths.insert(vec![self.text(name)]);
            }
            _ => self.hold_owner(callee)?,
        }
        arguments
            .iter()
            .try_for_each(|argument| self.visit_expression(argument))
    }

    fn function(&mut self, parameters: &FormalParameterList, body: &FunctionBody) -> Flow {
        let outer = self.locals.len();
        self.locals.extend(bound_names(parameters));
        self.visit_formal_parameter_list(parameters)?;
        self.locals.extend(
            var_declared_names(body)
                .into_iter()
                .chain(lexically_declared_names(body)),
        );
        self.visit_function_body(body)?;
        self.locals.truncate(outer);
        Continue(())
    }
}

/// Whether an operand may become the result, or reach the program's own code.
fn passes_on(operator: BinaryOp) -> bool {
    matches!(
        operator,
        BinaryOp::Logical(_) | BinaryOp::Comma | BinaryOp::Relational(RelationalOp::InstanceOf)
    )
}

impl<'ast> Visitor<'ast> for Survey<'_> {
    type BreakTy = ();

    fn visit_expression(&mut self, expression: &'ast Expression) -> Flow {
        let path = self.follow(expression)?;
        self.hold(path)
    }

    /// Reached for names that are assigned or declared, and for shorthand members.
    fn visit_identifier(&mut self, name: &'ast Identifier) -> Flow {
        let path = self.root(name.sym())?;
        self.hold(path)
    }

    /// Reached for members that are assigned, private or of `super`.
    fn visit_property_access(&mut self, access: &'ast PropertyAccess) -> Flow {
        match access {
            PropertyAccess::Simple(access) => {
                self.visit_expression(access.target())?;
                self.member(None, access.field()).map_continue(drop)
            }
            PropertyAccess::Private(access) => self.visit_expression(access.target()),
            PropertyAccess::Super(_) => Break(()),
        }
    }

    fn visit_property_name(&mut self, name: &'ast PropertyName) -> Flow {
        name.computed().map_or(Continue(()), |key| self.operand(key))
    }

    fn visit_this(&mut self, _: &'ast This) -> Flow {
        Break(())
    }

    fn visit_with(&mut self, _: &'ast With) -> Flow {
        Break(())
    }

    fn visit_block(&mut self, block: &'ast Block) -> Flow {
        let outer = self.locals.len();
        self.locals.extend(lexically_declared_names(block));
        block.visit_with(self)?;
        self.locals.truncate(outer);
        Continue(())
    }

    fn visit_arrow_function(&mut self, function: &'ast ArrowFunction) -> Flow {
        self.function(function.parameters(), function.body())
    }

    fn visit_function_expression(&mut self, function: &'ast FunctionExpression) -> Flow {
        self.function(function.parameters(), function.body())
    }

    fn visit_function_declaration(&mut self, function: &'ast FunctionDeclaration) -> Flow {
        self.function(function.parameters(), function.body())
    }
}
