#![cfg(test)]

mod check;

use self::check::check;

#[test]
fn noise_and_resizes_never_break_the_model() {
    let pieces: Vec<&[u8]> = b"\x1b[ \x1b[? \x1b] \x1b ; 1 4 7 1049 h l @ P J K L M r H m \r \n \x08 \
        word \xe6\x97\xa5 \xcc\x81 \xff \xff\xfe \xff\x03\x02 \xff\x11\x01 \xff\x00\x00 \x1b7 \x1b8"
        .split(|&byte| byte == b' ')
        .collect();
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let piece = |_| match random.u8(..20) {
            0 => vec![random.u8(..)],
            _ => pieces[random.usize(..pieces.len())].to_vec(),
        };
        check(&(0..150).flat_map(piece).collect::<Vec<_>>());
    }
}
