#![cfg(test)]

mod check;

use self::check::check;

#[test]
fn frames_with_any_one_byte_changed_are_read_or_refused() {
    let wire = b"\0\0\0\x0f\x01{\"type\":\"save\"}\0\0\0\x02\x02\xff\0";
    for (offset, byte) in (0..wire.len()).flat_map(|offset| (0..=255).map(move |b| (offset, b))) {
        check(&[&wire[..offset], &[byte], &wire[offset + 1..]].concat());
    }
}

#[test]
fn a_message_nested_without_end_is_refused() {
    check(&[&br#"{"id":1,"method":"m","params":"#[..], &[b'['; 100_000]].concat());
}
