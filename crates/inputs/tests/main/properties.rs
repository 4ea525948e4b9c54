//! What must hold for any input.

use asmodel_graph::packed;
use asmodel_inputs::{Reading, Request, load, pack};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::*;

type Pairs = Vec<(u8, u8, u16)>;

fn pairs() -> impl Strategy<Value = [Pairs; 2]> {
    let listed = prop::collection::vec((0..12u8, 0..12u8, 1..500u16), 0..40)
        .prop_map(|pairs| [pairs, vec![(0, 1, 7)]].concat());
    listed.prop_flat_map(|pairs| [Just(pairs.clone()).boxed(), Just(pairs).prop_shuffle().boxed()])
}

fn text(pairs: &Pairs, stems: [&str; 2], unit: f64, swapped: bool) -> String {
    let row = |&(u, v, weight): &(u8, u8, u16)| {
        let mut ends = [format!("{}{u}", stems[0]), format!("{}{v}", stems[1])];
        ends.rotate_left(usize::from(swapped));
        format!("{}\t{}\n", ends.join("\t"), f64::from(weight) * unit)
    };
    pairs.iter().map(row).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn order_unit_threads_and_packing_do_not_matter(
        first in pairs(), second in pairs(), similar in pairs(), unit in 1e-3..1e3f64,
    ) {
        let folder = Folder::new();
        let request = |copy: usize, unit: f64| {
            let networks = [text(&first[copy], ["Y"; 2], unit, copy == 1), text(&second[copy], ["H"; 2], 1.0, false)];
            let table = text(&similar[copy], ["Y", "H"], 0.002, copy == 1);
            folder.request(&[&networks[0], &networks[1]], &[&table])
        };
        let joint = |request: &Request, threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let mut joint = pool.install(|| load(request)).unwrap().joint;
            joint.round_weights();
            joint
        };
        let expected = joint(&request(0, 1.0), 1);
        let changed = request(1, unit);
        prop_assert_eq!(&joint(&changed, 3), &expected);

        let mut bytes = Vec::new();
        packed::write(&pack(&changed.networks[0].path, &Reading::default()).unwrap(), &mut bytes).unwrap();
        folder.write("net0.txt", bytes);
        prop_assert_eq!(&joint(&changed, 2), &expected);
    }
}
