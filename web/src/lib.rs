//! The library as a WebAssembly module. The host writes a JSON request where [`reserve`] says and calls [`answer`],
//! which sends JSON replies through the host's `reply` as they arise. `page/protocol.ts` describes both.

mod requests;

use serde_json::{Value, json};
use std::cell::RefCell;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    // SAFETY: the host only reads the bytes, and does so before it returns.
    safe fn reply(start: *const u8, length: usize);
}

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for a request of this many bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    REQUEST.set(vec![0; length]);
    REQUEST.with_borrow_mut(Vec::as_mut_ptr)
}

/// Answers the request. If this traps, the instance must not be used again.
#[unsafe(no_mangle)]
pub extern "C" fn answer() {
    std::panic::set_hook(Box::new(|panic| {
        send(&json!({"kind": "failed", "text": format!("internal error: {panic}")}));
    }));
    match serde_json::from_slice(&REQUEST.take()) {
        Ok(request) => send(&requests::answer(&request, &send)),
        Err(error) => send(&json!({"kind": "failed", "text": format!("cannot read the request: {error}")})),
    }
}

fn send(message: &Value) {
    let text = message.to_string();
    reply(text.as_ptr(), text.len());
}
