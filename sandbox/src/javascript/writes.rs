//! Finds the variables that a script changed, and writes them as the start of `Effects`.

use super::realm::{Given, Realm};
use super::to_json;
use crate::needs;
use crate::wire::Need;
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant::{Latin1, Utf16};
use boa_engine::{Context, JsResult, JsValue};

/// The request's own text would not do for the comparison: it may spell numbers and order keys differently.
pub fn note_contents(realm: &mut Realm) -> JsResult<()> {
    for given in realm.given.iter_mut().filter(|given| given.value.is_object()) {
        to_json::write(
            &given.name,
            given.value.clone(),
            given.contents.insert(Vec::new()),
            &mut realm.context,
        )?;
    }
    Ok(())
}

pub struct Writes<'a> {
    pub body: &'a mut Vec<u8>,
    pub any: bool,
}

impl Writes<'_> {
    /// Unless `assignments` count, a variable changes only by `setVariable` or within the object that it held.
    pub fn of_globals(
        &mut self,
        Realm {
            context, given, world, ..
        }: &mut Realm,
        assignments: bool,
    ) -> JsResult<()> {
        let global = context.global_object();
        for (index, name) in global.own_property_keys(context)?.iter().enumerate() {
            // Properties keep their order, so the search is seldom needed.
            let is_it = |given: &&Given| given.name == *name;
            let before = given.get(index).filter(is_it).or_else(|| given.iter().find(is_it));
            let value = match before {
                _ if assignments || world.set.borrow().contains(name) => global.get(name.clone(), context)?,
                Some(before) => before.value.clone(),
                None => continue,
            };
            self.compare(name, before, value, context)?;
        }
        Ok(())
    }

    fn compare(
        &mut self,
        name: &PropertyKey,
        before: Option<&Given>,
        value: JsValue,
        context: &mut Context,
    ) -> JsResult<()> {
        let is_kept = before.is_some_and(|before| before.contents.is_none() && is_same(&before.value, &value));
        if is_kept || value.is_callable() || matches!(name, PropertyKey::Symbol(_)) {
            return Ok(());
        }
        let start = self.body.len();
        self.body
            .extend_from_slice(if self.any { b"," } else { br#"{"writes":{"# });
        to_json::write_name(name, self.body);
        let contents = self.body.len();
        to_json::write(name, value, self.body, context)?;
        if before.and_then(|before| before.contents.as_deref()) == Some(&self.body[contents..]) {
            self.body.truncate(start);
        } else {
            self.any = true;
            // A variable is written whole.
            if before.is_some_and(|before| before.is_partial) {
                needs::note(Need::Whole);
            }
        }
        Ok(())
    }
}

/// boa compares even a string with itself letter by letter, which the user's fuel would pay for.
fn is_same(one: &JsValue, other: &JsValue) -> bool {
    let shares_text =
        one.as_string()
            .zip(other.as_string())
            .is_some_and(|(one, other)| match (one.variant(), other.variant()) {
                (Latin1(one), Latin1(other)) => std::ptr::eq(one, other),
                (Utf16(one), Utf16(other)) => std::ptr::eq(one, other),
                _ => false,
            });
    shares_text || one.strict_equals(other)
}
