//! Nothing damaged is ever understood, and nothing unverified is ever started.

use bare_objc_loader::*;

fn decodes(frame: &[u8]) -> bool {
    frame.split(|&byte| byte == 0).any(|piece| Request::decode(&mut piece.to_vec()).is_some())
}

fn packed_image(length: usize, needs: u64) -> (Vec<u8>, Vec<u8>) {
    let mut image: Vec<u8> = (0..length).map(|at| (at * at / 7) as u8).collect();
    image[16..24].copy_from_slice(&needs.to_le_bytes());
    (miniz_oxide::deflate::compress_to_vec_zlib(&image, 6), image)
}

fn unpack(packed: &[u8]) -> Request<'static> {
    Request::Unpack { size: packed.len() as u32, checksum: checksum(packed) }
}

#[test]
fn the_longest_request_survives_its_frame() {
    let request = Request::Start(&[b'a'; COMMAND_LINE.end - COMMAND_LINE.start - 1]);
    let mut buffer = [0; LONGEST_FRAME];
    let (frame, id) = request.encode(&mut buffer);
    assert_eq!(Request::decode(&mut frame[1..frame.len() - 1].to_vec()), Some((request, id)));
}

#[test]
fn a_frame_with_any_byte_changed_or_lost_is_no_request() {
    let mut buffer = [0; LONGEST_FRAME];
    let (frame, _) =
        Request::Store { offset: 1024, bytes: b"some\0\0code\xff" }.encode(&mut buffer);
    assert!(decodes(frame));
    for at in 1..frame.len() - 1 {
        assert!(!decodes(&[&frame[..at], &frame[at + 1..]].concat()));
        for flip in 1..=255 {
            let mut damaged = frame.to_vec();
            damaged[at] ^= flip;
            assert!(!decodes(&damaged), "byte {at} ^ {flip}");
        }
    }
}

#[test]
fn only_a_program_that_matches_its_checksum_starts() {
    let (packed, mut expected) = packed_image(9000, 9000);
    let (mut kept, mut image) = ([0x5a; 10_000], [0x5a; 10_000]);
    let mut receiver = Receiver::new(&mut kept, &mut image);
    assert_eq!(receiver.serve(Request::Start(b"")), Verdict::NotHeld);
    receiver.serve(Request::Store { offset: 0, bytes: &packed[..packed.len() - 1] });
    assert_eq!(receiver.serve(unpack(&packed)), Verdict::NotHeld);
    assert_eq!(receiver.serve(Request::Start(b"")), Verdict::NotHeld);
    receiver.serve(Request::Store { offset: 0, bytes: &packed });

    // After a reset, what is still in memory need not be sent again.
    let mut receiver = Receiver::new(&mut kept, &mut image);
    assert_eq!(receiver.serve(unpack(&packed)), Verdict::Done);
    assert!(matches!(receiver.serve(Request::Start(b"main one")), Verdict::Starting(_)));
    expected[COMMAND_LINE].fill(0);
    expected[64..72].copy_from_slice(b"main one");
    assert_eq!(image[..9000], expected);
}

#[test]
fn what_does_not_fit_is_refused() {
    let (mut kept, mut image) = ([0; 10_000], [0; 10_000]);
    let mut receiver = Receiver::new(&mut kept, &mut image);
    assert_eq!(receiver.serve(Request::Store { offset: u32::MAX, bytes: b"x" }), Verdict::TooLarge);
    for (length, needs) in [(10_001, 0), (5000, 10_001)] {
        let (packed, _) = packed_image(length, needs);
        assert_eq!(receiver.serve(Request::Store { offset: 0, bytes: &packed }), Verdict::Done);
        assert_eq!(receiver.serve(unpack(&packed)), Verdict::TooLarge);
    }
}

/// COBS treats a run of 254 bytes with no zero in a special way.
#[test]
fn a_block_survives_wherever_its_zeros_are() {
    for (length, zero_at) in (0..520).flat_map(|n| [(n + 1, n), (n + 1, 0), (BLOCK_SIZE, n)]) {
        let mut bytes = vec![0xff; length];
        bytes[zero_at] = 0;
        let (request, mut buffer) =
            (Request::Store { offset: 0, bytes: &bytes }, [0; LONGEST_FRAME]);
        let (frame, id) = request.encode(&mut buffer);
        let mut inside = frame[1..frame.len() - 1].to_vec();
        assert!(!inside.contains(&0));
        assert!(Request::decode(&mut inside) == Some((request, id)), "{length} {zero_at}");
    }
}

/// Loaders stay on cards, so these bytes never change.
#[test]
fn the_first_loaders_frames_are_still_spoken() {
    for (request, frame) in [
        (Request::Hello(b"x"), &b"\x00\x02\x48\x01\x01\x01\x06\x78\xac\xd0\x17\x0c\x00"[..]),
        (
            Request::Store { offset: 1024, bytes: b"x" },
            b"\x00\x02\x53\x02\x04\x01\x06\x78\xa3\xb5\x64\xea\x00",
        ),
        (
            Request::Unpack { size: 1, checksum: 2 },
            b"\x00\x03\x55\x01\x01\x01\x02\x02\x01\x01\x05\x82\xd8\x6f\xb8\x00",
        ),
        (Request::Start(b"x"), b"\x00\x02\x47\x01\x01\x01\x06\x78\x79\x62\x41\xfd\x00"),
    ] {
        assert_eq!(request.encode(&mut [0; LONGEST_FRAME]).0, frame);
    }
    let done = *b"\x00\x03\x64\x09\x01\x01\x01\x05\x9e\x8e\xb7\x2f\x00";
    assert_eq!(Reply::decode(done), Some(Reply { to: 9, verdict: Verdict::Done }));
}
