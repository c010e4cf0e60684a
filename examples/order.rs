//! Runs the order model in a native program: `cargo run --example order`.

use bpmn_wasm::{Engine, Error, Message, StartOptions, Variables};

const MODEL: &str = include_str!("order/order.bpmn");

fn main() -> Result<(), Error> {
    let mut engine = Engine::new(Default::default());
    engine.deploy(MODEL, Default::default())?;

    let mut order = Variables::default();
    order.set("quantity", 2);
    order.set("unitPrice", 40);
    let mut options = StartOptions::default();
    options.key = Some("order-17".into());
    engine.start("order", order, options)?;

    // The payment comes early, and waits in the inbox.
    let mut payment = Message::named("payment");
    payment.key = Some("order-17".into());
    engine.publish(payment)?;

    loop {
        let report = engine.run(10_000);
        for job in &report.jobs {
            println!("Working on {}", job.job_type);
            engine.complete(&job.id, Variables::default())?;
        }
        for outcome in &report.outcomes {
            let total = outcome.variables.get("total").cloned().unwrap_or_default();
            println!("{:?} {total}", outcome.status);
        }
        if report.jobs.is_empty() && !report.unfinished {
            return Ok(());
        }
    }
}
