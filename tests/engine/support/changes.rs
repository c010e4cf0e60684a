//! Changes the instance under test. Each change is first made as a dry run, which must give the same answer.

use super::*;

impl Run {
    /// Deploys the model, and moves the instance to it.
    #[track_caller]
    pub fn migrate(&mut self, model: &str, plan: Value) -> &mut Self {
        assert_eq!(self.try_migrate(model, plan), []);
        self
    }

    /// `expected` lists each diagnostic as its code and element. Gives the first message.
    #[track_caller]
    pub fn cannot_migrate(&mut self, model: &str, plan: Value, expected: &str) -> String {
        let diagnostics = self.try_migrate(model, plan);
        assert_eq!(summary(&diagnostics), expected, "{diagnostics:?}");
        assert_eq!(diagnostics[0].details["instanceId"], self.id);
        diagnostics[0].message.clone()
    }

    #[track_caller]
    pub fn modify(&mut self, change: Value) -> &mut Self {
        assert_eq!(self.try_modify(change), []);
        self
    }

    /// Cancels the tokens at one element, and starts one before another.
    #[track_caller]
    pub fn move_token(&mut self, from: &str, to: &str) -> &mut Self {
        self.modify(json!({"cancel": [from], "startBefore": [to]}))
    }

    #[track_caller]
    pub fn cannot_modify(&mut self, change: Value, expected: &str) -> String {
        let diagnostics = self.try_modify(change);
        assert_eq!(summary(&diagnostics), expected, "{diagnostics:?}");
        diagnostics[0].message.clone()
    }

    #[track_caller]
    pub fn skip(&mut self, element: &str, given: Value) -> &mut Self {
        let waits = self.waits_at(element);
        let incident = waits.iter().find(|wait| wait["kind"] == "incident");
        let incident = incident.unwrap_or_else(|| panic!("no incident among {waits:?}"));
        self.act(|engine| engine.skip(incident["id"].as_str().unwrap(), variables(given)))
            .unwrap();
        self
    }

    fn try_migrate(&mut self, model: &str, plan: Value) -> Vec<Diagnostic> {
        self.deploy(model);
        let mut migration: Migration = serde_json::from_value(plan).unwrap();
        self.change(|engine, id, dry_run| {
            migration.dry_run = dry_run;
            engine.migrate(&[id], &migration).remove(0).err().unwrap_or_default()
        })
    }

    fn try_modify(&mut self, change: Value) -> Vec<Diagnostic> {
        let mut modification: Modification = serde_json::from_value(change.clone()).unwrap();
        modification.variables = variables(change["variables"].clone());
        self.change(|engine, id, dry_run| {
            modification.dry_run = dry_run;
            let refusal = engine.modify(id, &modification).err();
            refusal.map(|error| error.diagnostics).unwrap_or_default()
        })
    }

    fn change(&mut self, mut attempt: impl FnMut(&mut Engine, &str, bool) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let (id, before) = (self.id.clone(), self.engine.snapshot());
        let foretold = attempt(&mut self.engine, &id, true);
        assert_eq!(self.engine.snapshot(), before, "a dry run has changed something");
        self.act(|engine| {
            let diagnostics = attempt(engine, &id, false);
            assert_eq!(diagnostics, foretold);
            if !diagnostics.is_empty() {
                assert_eq!(engine.snapshot(), before, "a refusal has changed something");
            }
            diagnostics
        })
    }
}
