//! Makes a function give the value of its last statement. boa compiles only text, so `return` is written into it.

use super::syntax::{Parsed, places};
use crate::wire::Role;
use boa_engine::ast::visitor::{VisitWith, Visitor};
use boa_engine::ast::{Declaration, Expression, Position, Spanned, Statement, StatementListItem};
use std::ops::ControlFlow;

pub fn code_for(role: Role, parsed: &Parsed) -> String {
    if role == Role::Script {
        return parsed.code.clone();
    }
    let mut tails = Tails::default();
    tails.in_list(parsed.body.statements());
    let mut starts = tails
        .0
        .iter()
        .map(|start| (start.line_number(), start.column_number()))
        .peekable();
    let (mut code, mut copied) = (String::new(), 0);
    for (offset, place) in places(&parsed.code) {
        if starts.next_if_eq(&place).is_some() {
            // The tree does not keep the parentheses of `(a) = 1`.
            let offset = parsed.code[..offset].trim_end_matches(['(', ' ', '\t']).len();
            code.push_str(&parsed.code[copied..offset]);
            code.push_str(" return ");
            copied = offset;
        }
    }
    code + &parsed.code[copied..]
}

/// Where the expression statements start after which nothing else runs, in the order of the text.
#[derive(Default)]
struct Tails(Vec<Position>);

impl Tails {
    fn in_list(&mut self, items: &[StatementListItem]) {
        if let Some(StatementListItem::Statement(last)) = items.iter().rfind(|item| !does_nothing(item)) {
            self.in_statement(last);
        }
    }

    fn in_statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Expression(expression) => {
                let mut start = Start(expression.span().start());
                let _ = start.visit_expression(expression);
                self.0.push(start.0);
            }
            Statement::Block(block) => self.in_list(block.statement_list()),
            Statement::If(choice) => {
                self.in_statement(choice.body());
                choice
                    .else_node()
                    .into_iter()
                    .for_each(|other| self.in_statement(other));
            }
            Statement::Try(attempt) => {
                self.in_list(attempt.block().statement_list());
                attempt
                    .catch()
                    .into_iter()
                    .for_each(|catch| self.in_list(catch.block().statement_list()));
            }
            Statement::Switch(switch) => {
                for (index, case) in switch.cases().iter().enumerate() {
                    let items = case.body().statements();
                    match items.iter().position(is_break) {
                        Some(end) => self.in_list(&items[..end]),
                        None if index + 1 == switch.cases().len() => self.in_list(items),
                        None => {}
                    }
                }
            }
            _ => {}
        }
    }
}

fn does_nothing(item: &StatementListItem) -> bool {
    match item {
        StatementListItem::Statement(statement) => matches!(**statement, Statement::Empty),
        StatementListItem::Declaration(declaration) => matches!(**declaration, Declaration::FunctionDeclaration(_)),
    }
}

fn is_break(item: &StatementListItem) -> bool {
    matches!(item, StatementListItem::Statement(statement) if matches!(**statement, Statement::Break(_)))
}

/// The earliest position in an expression, because the span of a call or a member leaves out what stands before it.
struct Start(Position);

impl<'ast> Visitor<'ast> for Start {
    type BreakTy = ();

    fn visit_expression(&mut self, expression: &'ast Expression) -> ControlFlow<()> {
        self.0 = self.0.min(expression.span().start());
        match expression {
            // The parts of a template are parsed apart, with positions of their own.
            Expression::TemplateLiteral(_) => ControlFlow::Continue(()),
            Expression::TaggedTemplate(template) => self.visit_expression(template.tag()),
            _ => expression.visit_with(self),
        }
    }
}
