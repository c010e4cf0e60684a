use super::context::Context;
use super::namespace::Namespace;
use super::{Activation, Kind};

pub fn read(context: &mut Context<'_, '_>) -> Kind {
    match context.element.name() {
        "exclusiveGateway" => Kind::ExclusiveGateway,
        "parallelGateway" => Kind::ParallelGateway,
        "inclusiveGateway" => Kind::InclusiveGateway,
        "complexGateway" => Kind::ComplexGateway(activations(context)),
        _ => Kind::EventGateway {
            parallel: context.element.attribute("eventGatewayType") == Some("Parallel"),
        },
    }
}

fn activations(context: &mut Context<'_, '_>) -> Vec<Activation> {
    let gateway = context.element;
    let mut activations = Vec::new();
    for triple in gateway
        .extensions()
        .filter(|extension| extension.is(Namespace::Bw, "activation"))
    {
        let count = context.number(triple, "count", Some(triple.attribute("count").unwrap_or_default()), 1);
        let required = triple.attribute("requiredFlows").unwrap_or_default();
        let required_flows: Vec<_> = required.split_whitespace().map(String::from).collect();
        activations.push(Activation {
            place: context.place.at(triple.position()),
            count: count.unwrap_or(required_flows.len().max(1) as u32),
            required_flows,
            condition: triple
                .attribute("condition")
                .map(|text| context.code(text, None, triple.position())),
            reads_count: false,
        });
    }
    if activations.is_empty()
        && let Some(condition) = context.code_child(gateway, "activationCondition")
    {
        let (place, condition) = (context.place.clone(), Some(condition));
        activations.push(Activation {
            place,
            count: 1,
            required_flows: Vec::new(),
            condition,
            reads_count: true,
        });
    }
    activations
}
