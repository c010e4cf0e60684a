//! A BPMN 2.0 engine.
