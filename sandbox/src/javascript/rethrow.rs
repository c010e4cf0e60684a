//! Makes a program catch every exception and throw it again.
//!
//! boa leaves values on its stack when an exception passes out through more than one frame at a time.

use super::syntax::{CLOSE, OPEN};
use boa_engine::ast::function::FunctionBody;
use boa_engine::ast::{Declaration, StatementListItem};

/// `code` is the function that was made of `body`.
pub fn rethrowing(code: &str, body: &FunctionBody) -> String {
    // Most statements can stand in the `try` themselves, which saves a call in each evaluation.
    let statements = code.strip_prefix(OPEN).and_then(|rest| rest.strip_suffix(CLOSE));
    let attempt = match statements {
        Some(statements) if means_the_same_in_a_block(body) => statements.into(),
        _ => format!("return {code}()"),
    };
    format!("{OPEN}try{{{attempt}}}catch(error){{throw error}}{CLOSE}")
}

/// A block cannot ask for strict mode, and has other rules for the functions that are declared in it.
fn means_the_same_in_a_block(body: &FunctionBody) -> bool {
    let declares_function = |item: &StatementListItem| match item {
        StatementListItem::Declaration(declaration) => !matches!(
            **declaration,
            Declaration::Lexical(_) | Declaration::ClassDeclaration(_)
        ),
        StatementListItem::Statement(_) => false,
    };
    !body.strict() && !body.statements().iter().any(declares_function)
}
