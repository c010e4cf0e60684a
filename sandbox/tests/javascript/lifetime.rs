use crate::client::{Client, key};
use bpmn_wasm_sandbox::wire::{Failure, Operation, Role, Status};
use serde_json::json;
use std::cell::RefCell;

#[test]
fn a_forgotten_program_is_unknown_until_it_is_compiled_again() {
    let mut client = Client::default();
    assert_eq!(client.value("0", &json!({})), 0);
    for number in 1..17_000 {
        client.compile(Role::Expression, &number.to_string()).unwrap();
    }
    assert_eq!(
        client.run_key(key(Role::Expression, "0"), "{}"),
        (Status::Unknown as u8, Vec::new())
    );
    assert_eq!(
        client.run_key(key(Role::Expression, "16999"), "{}"),
        (Status::Done as u8, b"16999".to_vec())
    );
    assert_eq!(client.value("0", &json!({})), 0);
}

#[test]
fn endless_loops_and_recursion_are_stopped_and_cannot_be_caught() {
    let mut client = Client::default();
    client.sandbox.set_fuel(10_000);
    for (text, cause) in [
        ("try { while (true) {} } catch {}", "scriptFuel"),
        ("function f() { f() } try { f() } catch {}", "stack"),
        ("function f() { [1].map(f) } f()", "stack"),
        ("a = {toJSON() { for (;;) {} }}", "scriptFuel"),
    ] {
        let failure = client.failure(text);
        assert!(
            matches!(&failure, Failure::Exhausted { message } if message.contains(cause)),
            "{text}: {failure:?}"
        );
        assert_eq!(
            client.writes("for (n = 0; n < 100; n++) {}", &json!({})),
            json!({"n": 100})
        );
    }
}

#[test]
fn exceptions_from_deep_calls_do_not_use_up_the_stack() {
    let mut client = Client::default();
    let text = "(() => (() => { throw 'up' })(...items))(...items)";
    let variables = json!({"items": vec![0; 10_000]});
    for _ in 0..120 {
        assert_eq!(
            client.run(Role::Script, text, &variables),
            Err(Failure::Thrown { message: "up".into() })
        );
    }
}

#[test]
fn a_malformed_request_fails() {
    let mut client = Client::default();
    let (compile, run) = (Operation::Compile as u8, Operation::Run as u8);
    for request in [&[][..], &[run], &[9; 40], &[compile; 20], &[run; 20]] {
        assert_eq!(client.send(request).0, Status::Failed as u8);
    }
    client.compile(Role::Expression, "1").unwrap();
    for variables in ["", "[]", "{} 1", &format!("{{\"a\":{}", "[".repeat(100_000))] {
        assert_eq!(
            client.run_key(key(Role::Expression, "1"), variables).0,
            Status::Failed as u8
        );
    }
}

#[test]
fn a_thread_may_end_with_a_sandbox_in_a_thread_local() {
    thread_local! {
        static EAGER: RefCell<Client> = RefCell::default();
        // This one is registered before boa's heap, and so outlives it.
        static LATE: RefCell<Option<Client>> = const { RefCell::new(None) };
    }
    let work = |client: &mut Client| client.writes("a = [1].concat(2)", &json!({}));
    let eager = std::thread::spawn(move || EAGER.with_borrow_mut(work));
    let late = std::thread::spawn(move || LATE.with_borrow_mut(|client| work(client.get_or_insert_default())));
    for thread in [eager, late] {
        assert_eq!(thread.join().unwrap(), json!({"a": [1, 2]}));
    }
}
