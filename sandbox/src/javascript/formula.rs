//! Recognises a program that is one [`Formula`].

use crate::formula::{Formula, Operator, Term};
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
use serde_json::{Number, Value};

/// Reading or assigning one of these is not reading or writing a variable.
const SPECIAL_NAMES: [&str; 5] = ["undefined", "NaN", "Infinity", "__proto__", "execution"];

pub fn of(role: Role, body: &FunctionBody, interner: &Interner) -> Option<Formula> {
    let [StatementListItem::Statement(statement)] = body.statements() else {
        return None;
    };
    let Statement::Expression(expression) = &**statement else {
        return None;
    };
    let reader = Reader(interner);
    match role {
        Role::Expression => Some(Formula(reader.term(expression)?, None)),
        Role::Script => reader.assignment(expression),
        _ => None,
    }
}

struct Reader<'a>(&'a Interner);

impl Reader<'_> {
    fn assignment(&self, expression: &Expression) -> Option<Formula> {
        let (name, operator, operand) = match expression {
            Expression::Assign(assign) => {
                let AssignTarget::Identifier(name) = assign.lhs() else {
                    return None;
                };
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
                let UpdateTarget::Identifier(name) = update.target() else {
                    return None;
                };
                let rises = matches!(update.op(), UpdateOp::IncrementPost | UpdateOp::IncrementPre);
                (
                    name,
                    Some(if rises { Operator::Add } else { Operator::Subtract }),
                    Term::Constant(1.into()),
                )
            }
            _ => return None,
        };
        let target = self.variable(name)?;
        let term = match operator {
            Some(operator) => Term::Operation(operator, vec![Term::Path(vec![target.clone()]), operand]),
            None => operand,
        };
        Some(Formula(term, Some(target)))
    }

    fn term(&self, expression: &Expression) -> Option<Term> {
        let (operator, operands) = match expression {
            Expression::Parenthesized(inner) => return self.term(inner.expression()),
            Expression::Literal(literal) => return self.constant(literal.kind()).map(Term::Constant),
            Expression::Unary(unary) if unary.op() == UnaryOp::Not => (Operator::Not, vec![unary.target()]),
            Expression::Unary(unary) if unary.op() == UnaryOp::Minus => (Operator::Negate, vec![unary.target()]),
            Expression::Binary(binary) => (operator(binary.op())?, vec![binary.lhs(), binary.rhs()]),
            Expression::Conditional(it) => (Operator::Choose, vec![it.condition(), it.if_true(), it.if_false()]),
            _ => return self.path(expression).map(Term::Path),
        };
        Some(Term::Operation(
            operator,
            operands
                .into_iter()
                .map(|operand| self.term(operand))
                .collect::<Option<_>>()?,
        ))
    }

    fn constant(&self, literal: &LiteralKind) -> Option<Value> {
        match *literal {
            LiteralKind::Null => Some(Value::Null),
            LiteralKind::Bool(truth) => Some(truth.into()),
            LiteralKind::Int(number) => Some(number.into()),
            LiteralKind::Num(number) => Number::from_f64(number).map(Value::Number),
            LiteralKind::String(text) => self.text(text).map(Value::String),
            _ => None,
        }
    }

    fn path(&self, expression: &Expression) -> Option<Vec<String>> {
        match expression {
            Expression::Identifier(name) => Some(vec![self.variable(name)?]),
            Expression::PropertyAccess(PropertyAccess::Simple(access)) => {
                let PropertyAccessField::Const(name) = access.field() else {
                    return None;
                };
                let mut path = self.path(access.target())?;
                path.push(self.text(name.sym())?);
                Some(path)
            }
            _ => None,
        }
    }

    fn variable(&self, name: &Identifier) -> Option<String> {
        self.text(name.sym())
            .filter(|name| !SPECIAL_NAMES.contains(&name.as_str()))
    }

    fn text(&self, text: Sym) -> Option<String> {
        String::from_utf16(self.0.resolve_expect(text).utf16()).ok()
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
