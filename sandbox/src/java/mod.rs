//! What scripts find in engines that run on Java: `execution`, `task`, Spin's JSON, Joda's dates and decision results.
//!
//! It is written once, in JavaScript and on plain JSON values. JUEL and JavaScript both call it, and only a program
//! that needs it pays for loading it.

pub mod names;

/// A function body that defines the library and ends with the file `$last`.
macro_rules! library {
    ($last:literal) => {
        concat!(
            "((Object, Array, JSON, Math, RegExp, Date, Number, global) => { 'use strict';",
            include_str!("../juel/operators.js"),
            include_str!("../juel/methods.js"),
            include_str!("json-path.js"),
            include_str!("spin.js"),
            include_str!("dates.js"),
            include_str!("objects.js"),
            include_str!("execution.js"),
            include_str!($last),
            // Variables may shadow these names later.
            "return exported; })(Object, Array, JSON, Math, RegExp, Date, Number, globalThis)"
        )
    };
}

/// Gives what the generated code of JUEL calls as members of `el`.
pub const FOR_JUEL: &str = library!("for-juel.js");

/// Adds the global `$jvm` and the method `$java` of every value, which a rewritten script calls.
pub const FOR_JAVASCRIPT: &str = library!("for-javascript.js");
