//! `VERIFY_CASES` sets how many random models each test tries.

use super::generator::{Random, model};
use super::{Verifier, at_most, bpmn, verifier};
use crate::api::{DeployOptions, EventType, FindingKind, InclusiveJoin, Move, MoveKind, StartOptions};
use crate::api::{Verdict, Verification, VerifyOptions};
use crate::engine::Engine;
use crate::verify::Prognosis;
use crate::verify::replay::Routes;
use crate::verify::suspects::Trouble;
use crate::verify::world::Action;
use std::collections::{BTreeMap, BTreeSet};

const MAX_STATES: u32 = 500;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("VERIFY_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

fn options(seed: u64) -> VerifyOptions {
    let mut options = at_most(MAX_STATES);
    if seed.is_multiple_of(5) {
        options.inclusive_join = InclusiveJoin::Standard;
    }
    options
}

fn searched(seed: u64, prepare: impl Fn(&mut Verifier)) -> (Verifier, Verification) {
    let mut verifier = verifier(&model(seed), options(seed));
    prepare(&mut verifier);
    verifier.run(u32::MAX);
    let found = verifier.finish();
    (verifier, found)
}

/// What a reduction must keep. A branch ends at its first unsafe state, so which troubles lie behind one may differ.
fn essence(found: &Verification) -> BTreeSet<String> {
    let mut essence = BTreeSet::from([format!("{:?}", found.verdict)]);
    if found.findings.iter().any(|finding| finding.kind == FindingKind::Unsafe) {
        essence.insert("unsafe".into());
        return essence;
    }
    for finding in &found.findings {
        if !finding.kind.is_error() {
            essence.insert(format!("{:?} {:?}", finding.kind, finding.elements));
        }
    }
    essence
}

/// The models on which the searches disagree, and how many were sound and unsound.
fn compare(seeds: std::ops::Range<u64>, guards_flows: bool) -> impl Iterator<Item = Result<Verdict, String>> {
    seeds.filter_map(move |seed| {
        let (reducing, reduced) = searched(seed, |verifier| {
            verifier.search.reduction.as_mut().unwrap().guards_flows = guards_flows;
        });
        if reducing.search.is_cut_short {
            return None;
        }
        let (whole, unreduced) = searched(seed, |verifier| verifier.search.reduction = None);
        let (expected, found) = (essence(&unreduced), essence(&reduced));
        let agree = if whole.search.is_cut_short {
            unreduced.verdict != Verdict::Unsound || reduced.verdict == Verdict::Unsound
        } else {
            expected == found
        };
        let disagreement = || {
            format!(
                "seed {seed}: {expected:?}, but reduced {found:?}\n{}",
                model(seed).replace('\n', "; ")
            )
        };
        Some(if agree {
            Ok(unreduced.verdict)
        } else {
            Err(disagreement())
        })
    })
}

#[test]
fn reduced_and_unreduced_searches_agree() {
    let outcomes: Vec<_> = compare(seeds(120), true).collect();
    let disagreements: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.clone().err()).collect();
    assert!(disagreements.is_empty(), "{}", disagreements.join("\n\n"));
    for verdict in [Verdict::Sound, Verdict::Unsound] {
        let count = outcomes.iter().filter(|&outcome| *outcome == Ok(verdict)).count();
        assert!(
            count * 6 > outcomes.len(),
            "only {count} of {} are {verdict:?}",
            outcomes.len()
        );
    }
}

#[test]
fn that_comparison_notices_a_reduction_that_loses_unsafe_states() {
    assert!(compare(0..150, false).any(|outcome| outcome.is_err()));
}

fn new_engine(seed: u64, verify: bool) -> Engine {
    let mut engine = Engine::new(Default::default());
    let deploy_options = DeployOptions {
        inclusive_join: options(seed).inclusive_join,
        simulate: true,
        verify,
    };
    engine.deploy(&bpmn(&model(seed)), deploy_options).unwrap();
    engine
}

fn start(engine: &mut Engine, process_id: &str, start_event: Option<String>) {
    let options = StartOptions {
        start_event,
        ..StartOptions::default()
    };
    engine.start(process_id, Default::default(), options).unwrap();
}

#[test]
fn each_trace_replays_on_a_new_engine() {
    let mut replayed = 0;
    for seed in seeds(150) {
        let (verifier, found) = searched(seed, |_| {});
        let (search, mut traces) = (&verifier.search, Vec::new());
        for suspect in &search.suspects.all {
            let mut engine = new_engine(seed, true);
            engine.subscribe(&[EventType::FlowTaken]);
            let (mut flows, mut has_failed) = (Vec::new(), false);
            for step in Routes::new(search).run_to(suspect).steps {
                engine.runtime_mut().state.replace_guesses(step.guesses);
                let graph = &search.plan.graphs[step.spot.process];
                match step.action {
                    Action::Begin(at) => start(
                        &mut engine,
                        graph.id(),
                        at.map(|at| graph.nodes[at].place.id.to_string()),
                    ),
                    Action::Turn(_, made) | Action::End(made) => {
                        assert!(
                            engine.moves(&[]).contains(&made),
                            "seed {seed}: {made:?} is not offered"
                        );
                        engine.step(&made).unwrap();
                    }
                    Action::Skip | Action::Retry(_) => {}
                }
                let report = engine.run(0);
                has_failed = report.outcomes.iter().any(|outcome| outcome.error.is_some());
                flows.extend(report.events.into_iter().filter_map(|event| event.element_id));
            }
            let state = &engine.runtime().state;
            let shows_trouble = match suspect.trouble {
                Trouble::Unsafe(_) => state
                    .instances()
                    .flat_map(|(key, _)| state.scopes_of(key))
                    .any(|scope| {
                        let tracks = state.scope(scope).tracks.values().map(|track| state.track(track));
                        let flows: Vec<_> = tracks
                            .filter(|track| !track.has_entered())
                            .filter_map(|track| track.via)
                            .collect();
                        BTreeSet::from_iter(&flows).len() < flows.len()
                    }),
                Trouble::Stuck(spot) => state.waits().any(|wait| state.wait(wait).node == spot.node),
                Trouble::Loop(_) | Trouble::Recursion(_) => state.sizes().0 > 0,
                Trouble::Fault(..) => has_failed,
                Trouble::Unreceived(_) => !state.inbox().is_empty(),
            };
            assert!(shows_trouble, "seed {seed}\n{}", model(seed));
            traces.push(flows);
        }
        for trace in found.findings.into_iter().filter_map(|finding| finding.trace) {
            let flows: Vec<_> = trace.into_iter().flat_map(|passage| passage.flows).collect();
            assert!(traces.contains(&flows), "seed {seed}: no run takes {flows:?}");
            replayed += 1;
        }
    }
    assert!(replayed > 30);
}

/// The runs are those of an ordinary simulation, which shares neither the policy nor the verifier's choice of moves.
#[test]
fn no_random_run_of_a_sound_model_gets_stuck() {
    let mut ended = 0;
    for seed in seeds(100) {
        let (verifier, found) = searched(seed, |_| {});
        if found.verdict != Verdict::Sound {
            continue;
        }
        let mut begun = new_engine(seed, false);
        begun.serve(&["*"]);
        for pool in &verifier.search.plan.pools {
            start(&mut begun, verifier.search.plan.graphs[pool.process].id(), None);
        }
        let (mut random, mut prognosis) = (Random(seed), Prognosis::default());
        for _ in 0..5 {
            let (mut engine, mut fired) = (begun.fork(), BTreeMap::<Option<String>, u32>::new());
            for _ in 0..200 {
                let is_own = |made: &Move| made.kind == MoveKind::Wait && made.element_id.starts_with("own");
                let mut moves = engine.moves(&[]);
                moves.retain(|made| !is_own(made) && fired.get(&made.wait_id).is_none_or(|&times| times < 2));
                if moves.is_empty() {
                    assert_eq!(engine.stats().instances, 0, "seed {seed}\n{}", model(seed));
                    ended += 1;
                    break;
                }
                let made = random.pick(&moves);
                *fired.entry(made.wait_id.clone()).or_default() += u32::from(made.wait_id.is_some());
                engine.step(&made).unwrap();
                engine.run(0);
                let runtime = engine.runtime();
                if let Some((instance, _)) = runtime.state.instances().next().filter(|_| random.below(40) == 0) {
                    assert_eq!(
                        prognosis.obstacle(&runtime, instance),
                        None,
                        "seed {seed}\n{}",
                        model(seed)
                    );
                }
            }
        }
    }
    assert!(ended > 100);
}
