//! One order process, written three times.

use crate::support::*;

const PLAIN: &str =
    "start:s -> script:price js(total = quantity * unitPrice) -> xor:g -[total > 100]-> user:review -> xor:m
    g -[default]-> m -> service:pick together(item in items) -> service:charge output(paid = receipt != null)
    -> receive:r message(shipped) [bw:correlationKey=id] -> end:e";

const CAMUNDA_7: &str = "start:s -> service:price [camunda:expression=${quantity * unitPrice}] [camunda:resultVariable=total]
    -> xor:g -[${total gt 100}]-> user:review -> xor:m; g -[default]-> m
    -> service:pick [camunda:class=Pick] xml(<multiInstanceLoopCharacteristics camunda:collection='items' camunda:elementVariable='item'/>)
    -> service:charge [camunda:type=external] [camunda:topic=charge]
      extension(<camunda:inputOutput><camunda:outputParameter name='paid'>${not empty receipt}</camunda:outputParameter></camunda:inputOutput>)
    -> receive:r message(shipped) -> end:e";

const CAMUNDA_8: &str = "start:s -> script:price extension(<zeebe:script expression='=quantity * unitPrice' resultVariable='total'/>)
    -> xor:g -[=total > 100]-> user:review -> xor:m; g -[default]-> m
    -> service:pick extension(<zeebe:taskDefinition type='pick'/>) xml(<multiInstanceLoopCharacteristics><extensionElements>
      <zeebe:loopCharacteristics inputCollection='=items' inputElement='item'/></extensionElements></multiInstanceLoopCharacteristics>)
    -> service:charge extension(<zeebe:taskDefinition type='charge'/>
      <zeebe:ioMapping><zeebe:output source='=is defined(receipt)' target='paid'/></zeebe:ioMapping>)
    -> receive:r [messageRef=shipped] -> end:e
    root(<message id='shipped'><extensionElements><zeebe:subscription correlationKey='=id'/></extensionElements></message>)";

#[test]
fn each_gives_the_same_path_and_result() {
    for model in [PLAIN, CAMUNDA_7, CAMUNDA_8] {
        scenario(model, |run| {
            for (quantity, review) in [(2, ""), (3, "review ")] {
                let mut order = json!({"id": "o1", "quantity": quantity, "unitPrice": 40, "items": ["a", "b"]});
                run.start_with("p", order.clone(), json!({"key": "o1"}))
                    .complete(review)
                    .complete("pick pick");
                run.complete_with("charge", json!({"receipt": "r"}))
                    .publish(json!({"message": "shipped", "key": "o1"}), "delivered");
                (order["total"], order["paid"]) = (json!(quantity * 40), json!(true));
                // Camunda 7 keeps the rest of a result beside an output.
                if model == CAMUNDA_7 {
                    order["receipt"] = json!("r");
                }
                run.ran(&format!("s price g {review}m pick pick charge r e")).has(order);
            }
        });
    }
}
