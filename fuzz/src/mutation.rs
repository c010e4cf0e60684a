//! Changes to JSON that keep it JSON, and mostly of the same shape, so that they get past the parser.

use fastrand::Rng;
use serde_json::{Value, json};

const WORDS: [&str; 9] = [
    "arriving",
    "joining",
    "admitted",
    "preparing",
    "executing",
    "waiting",
    "throwing",
    "completing",
    "leaving",
];
const EDGES: [i128; 9] = [
    0,
    1,
    -1,
    1 << 24,
    u32::MAX as _,
    (1 << 53) - 1,
    i64::MAX as _,
    i64::MIN as _,
    u64::MAX as _,
];

/// Changes the input as JSON, and now and then as bytes. Returns its new size.
pub fn mutate(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    match mutate_json(&buffer[..size], seed) {
        Some(changed) if !seed.is_multiple_of(8) && changed.len() <= max_size => {
            buffer[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(buffer, size, max_size),
    }
}

/// `None` if the input is not JSON.
fn mutate_json(input: &[u8], seed: u32) -> Option<Vec<u8>> {
    let mut root: Value = serde_json::from_slice(input).ok()?;
    let mut rng = Rng::with_seed(seed.into());
    let mut places = Vec::new();
    list_places(&root, String::new(), &mut places);
    let place = rng.choice(&places)?;
    // What stands under the same name elsewhere is likely to fit here too.
    let peers: Vec<_> = places.iter().filter(|other| name_of(other) == name_of(place)).collect();
    let peer = root.pointer(rng.choice(peers)?)?.clone();
    let stranger = root.pointer(rng.choice(&places)?)?.clone();
    change(root.pointer_mut(place)?, peer, stranger, &mut rng)?;
    serde_json::to_vec(&root).ok()
}

fn name_of(place: &str) -> Option<&str> {
    place
        .rsplit('/')
        .next()
        .map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()))
}

fn list_places(value: &Value, place: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(at, item)| list_places(item, format!("{place}/{at}"), all)),
        Value::Object(members) => members
            .iter()
            .for_each(|(at, item)| list_places(item, format!("{place}/{at}"), all)),
        _ => {}
    }
    all.push(place);
}

fn change(value: &mut Value, peer: Value, stranger: Value, rng: &mut Rng) -> Option<()> {
    match (rng.u8(..5), value) {
        (0, value) => *value = peer,
        (1, value) if size_of_text(&stranger) < 200 => *value = stranger,
        (2, value @ Value::Number(_)) => *value = json!(rng.choice(EDGES)?),
        (_, value @ Value::Number(_)) => *value = json!(value.as_i64()?.saturating_add(rng.i64(-2..3))),
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::String(text)) if WORDS.contains(&text.as_str()) => *text = rng.choice(WORDS)?.into(),
        (2, Value::Array(items)) => items.push(rng.choice(peer.as_array()?)?.clone()),
        (3, Value::Array(items)) => rng.shuffle(items),
        (_, Value::Array(items)) => drop(items.remove(rng.choice(0..items.len())?)),
        (2, Value::Object(members)) => drop(members.remove(&rng.choice(members.keys())?.clone())),
        (_, Value::Object(members)) => {
            let (name, member) = rng.choice(peer.as_object()?)?;
            members.insert(name.clone(), member.clone());
        }
        (_, value) => *value = peer,
    }
    Some(())
}

fn size_of_text(value: &Value) -> usize {
    value.to_string().len()
}
