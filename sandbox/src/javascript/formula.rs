//! Recognises a program that is one [`Formula`].

use crate::formula::{Formula, Inputs, Operator, Scalar, Term};
use crate::wire::Role;
use boa_engine::ast::expression::Identifier;
use boa_engine::ast::expression::access::{PropertyAccess, PropertyAccessField};
use boa_engine::ast::expression::literal::LiteralKind;
use boa_engine::ast::expression::operator::assign::{AssignOp, AssignTarget};
use boa_engine::ast::expression::operator::binary::{ArithmeticOp, BinaryOp, LogicalOp, RelationalOp};
use boa_engine::ast::expression::operator::unary::UnaryOp;
use boa_engine::ast::expression::operator::update::{UpdateOp, UpdateTarget};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::{Expression, Statement, StatementListItem};
use boa_engine::interner::{Interner, Sym};

/// Reading or assigning one of these is not reading or writing a variable.
const SPECIAL_NAMES: [&str; 5] = ["undefined", "NaN", "Infinity", "__proto__", "execution"];

pub fn of(role: Role, body: &FunctionBody, interner: &Interner) -> Option<Formula> {
    let [StatementListItem::Statement(statement)] = body.statements() else { return None };
    let Statement::Expression(expression) = &**statement else { return None };
    let mut reader = Reader { interner, inputs: Inputs::default() };
    let (term, target) = match role {
        Role::Expression => (reader.term(expression)?, None),
        Role::Script => reader.assignment(expression).map(|(target, term)| (term, Some(target)))?,
        _ => return None,
    };
    Some(Formula::new(reader.inputs, term, target))
}

struct Reader<'a> {
    interner: &'a Interner,
    inputs: Inputs,
}

impl Reader<'_> {
    fn assignment(&mut self, expression: &Expression) -> Option<(usize, Term)> {
        let (name, operator, operand) = match expression {
            Expression::Assign(assign) => {
                let AssignTarget::Identifier(name) = assign.lhs() else { return None };
                let operator = match assign.op() {
                    AssignOp::Assign => None,
                    AssignOp::Add => Some(Operator::Add),
                    AssignOp::Sub => Some(Operator::Subtract),
                    AssignOp::Mul => Some(Operator::Multiply),
                    AssignOp::Div => Some(Operator::Divide),
                    AssignOp::Mod => Some(Operator::Remainder),
                    _ => return None,
                };
                (name, operator, self.term(assign.rhs())?)
            }
            Expression::Update(update) => {
                let UpdateTarget::Identifier(name) = update.target() else { return None };
                let rises = matches!(update.op(), UpdateOp::IncrementPost | UpdateOp::IncrementPre);
                (name, Some(if rises { Operator::Add } else { Operator::Subtract }), Term::number(1.0)?)
            }
            _ => return None,
        };
        let target = self.inputs.index_of(vec![self.variable(name)?])?;
        match operator {
            Some(operator) => Some((target, Term::binary(Term::Input(target), operator, operand))),
            None => Some((target, operand)),
        }
    }

    fn term(&mut self, expression: &Expression) -> Option<Term> {
        match expression {
            Expression::Parenthesized(inner) => self.term(inner.expression()),
            Expression::Literal(literal) => match *literal.kind() {
                LiteralKind::Null => Some(Term::Constant(Scalar::Null)),
                LiteralKind::Bool(truth) => Some(Term::Constant(Scalar::Boolean(truth))),
                LiteralKind::Int(number) => Term::number(number.into()),
                LiteralKind::Num(number) => Term::number(number),
                LiteralKind::String(text) => Some(Term::Text(self.text(text)?.into())),
                _ => None,
            },
            Expression::Unary(unary) => match unary.op() {
                UnaryOp::Not => Some(Term::Not(self.term(unary.target())?.into())),
                UnaryOp::Minus => {
                    Some(Term::binary(Term::number(0.0)?, Operator::Subtract, self.term(unary.target())?))
                }
                _ => None,
            },
            Expression::Binary(binary) => {
                Some(Term::binary(self.term(binary.lhs())?, operator(binary.op())?, self.term(binary.rhs())?))
            }
            Expression::Conditional(choice) => {
                let parts =
                    [self.term(choice.condition())?, self.term(choice.if_true())?, self.term(choice.if_false())?];
                Some(Term::Choice(parts.into()))
            }
            _ => self.inputs.index_of(self.path(expression)?).map(Term::Input),
        }
    }

    fn path(&self, expression: &Expression) -> Option<Vec<String>> {
        match expression {
            Expression::Identifier(name) => Some(vec![self.variable(name)?]),
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => {
                let PropertyAccessField::Const(name) = access.field() else { return None };
                let mut path = self.path(access.target())?;
                path.push(self.text(name.sym())?);
                Some(path)
            }
            _ => None,
        }
    }

    fn variable(&self, name: &Identifier) -> Option<String> {
        self.text(name.sym()).filter(|name| !SPECIAL_NAMES.contains(&name.as_str()))
    }

    fn text(&self, text: Sym) -> Option<String> {
        String::from_utf16(self.interner.resolve_expect(text).utf16()).ok()
    }
}

fn operator(operator: BinaryOp) -> Option<Operator> {
    Some(match operator {
        BinaryOp::Logical(LogicalOp::And) => Operator::And,
        BinaryOp::Logical(LogicalOp::Or) => Operator::Or,
        BinaryOp::Relational(RelationalOp::Equal | RelationalOp::StrictEqual) => Operator::Equal,
        BinaryOp::Relational(RelationalOp::NotEqual | RelationalOp::StrictNotEqual) => Operator::Unequal,
        BinaryOp::Relational(RelationalOp::LessThan) => Operator::Less,
        BinaryOp::Relational(RelationalOp::LessThanOrEqual) => Operator::AtMost,
        BinaryOp::Relational(RelationalOp::GreaterThan) => Operator::Greater,
        BinaryOp::Relational(RelationalOp::GreaterThanOrEqual) => Operator::AtLeast,
        BinaryOp::Arithmetic(ArithmeticOp::Add) => Operator::Add,
        BinaryOp::Arithmetic(ArithmeticOp::Sub) => Operator::Subtract,
        BinaryOp::Arithmetic(ArithmeticOp::Mul) => Operator::Multiply,
        BinaryOp::Arithmetic(ArithmeticOp::Div) => Operator::Divide,
        BinaryOp::Arithmetic(ArithmeticOp::Mod) => Operator::Remainder,
        _ => return None,
    })
}
