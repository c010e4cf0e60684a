use super::Engine;
use super::waits::{find_wait, set_where_read};
use crate::api::{Error, ErrorCode, EventType, Variables};
use crate::ops::Runtime;
use crate::ops::tokens::{cancel, tracks, waits};
use crate::outbox::Site;
use crate::state::{Awaited, Owner, Phase, State, TrackKey, WaitKey};

impl Engine {
    /// Leaves the activity or event of an incident as if its work had given these variables. Its output mappings run.
    pub fn skip(&mut self, incident_id: &str, variables: Variables) -> Result<(), Error> {
        self.command(|runtime| {
            runtime.settings.admit(&variables)?;
            let incident = find_wait(runtime, incident_id, "skip", Awaited::is_incident)?;
            let track = token_to_skip(&runtime.state, incident)?;
            waits::resolve(runtime, incident);
            skip(runtime, track, variables);
            Ok(())
        })
    }
}

fn token_to_skip(state: &State, incident: WaitKey) -> Result<TrackKey, Error> {
    let wait = state.wait(incident);
    let node = &state.version_of(wait.owner).nodes[wait.node];
    let message = match wait.owner {
        _ if !node.is_activity() && !node.is_event() => "a gateway has no work to skip",
        Owner::Track(track) if state.track(track).node == wait.node => return Ok(track),
        _ => "the event could not be armed, and holds no token",
    };
    let refusal = node
        .place
        .diagnostic("CANNOT_SKIP", format!("{message}; use `retry` or `modify`"));
    let headline = "the incident cannot be skipped";
    Err(Error::listing(ErrorCode::InvalidArgument, headline, vec![refusal]))
}

fn skip(runtime: &mut Runtime, track: TrackKey, variables: Variables) {
    if !runtime.state.track(track).has_entered() {
        tracks::enter(runtime, track);
    }
    runtime.emit_plain(EventType::ElementSkipped, Site::Token(track));
    let record = runtime.state.track(track);
    let scope = record.scope;
    if let (true, Some(ad_hoc)) = (record.is_part, runtime.state.scope(scope).owner) {
        // The incident is that of the ad-hoc sub-process itself, which completes once it is empty.
        runtime.state.add_payload(ad_hoc, variables);
        cancel::interrupt_scope(runtime, scope);
    } else if record.phase == Phase::Leaving {
        // The result is committed already, and only the conditions of the flows are left.
        set_where_read(runtime, Owner::Track(track), variables);
        runtime.state.make_ready(track);
    } else {
        tracks::resume(runtime, track, variables);
    }
}
