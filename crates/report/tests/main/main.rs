//! The figures drawn from a result.

use asmodel_core::{Clustering, Module};
use asmodel_graph::{Joint, Member, Protein, symmetric};
use asmodel_report::Overlay;
use asmodel_report::export::{Criteria, Selection, write_svg};
use proptest::prelude::*;

/// Two networks of `names` each, with one module that holds them all.
fn twins(names: &[String], edges: &[(u32, u32)], links: &[(u32, u32)]) -> Clustering {
    let (size, shift) = (names.len(), names.len() as u32);
    let network = |name: &str, species: usize| Member {
        name: name.into(),
        nodes: species * size..(species + 1) * size,
        taxid: Some(9606),
        species,
        has_proteome: false,
    };
    // Every protein needs an interaction.
    let path = (1..shift).map(|u| (u - 1, u));
    let both = edges
        .iter()
        .copied()
        .chain(path)
        .flat_map(|(u, v)| [0, shift].map(|first| (first + u % shift, first + v % shift, 1.0)));
    let joint = Joint::new(
        vec![network("one", 0), network("two", 1)],
        names
            .iter()
            .chain(names)
            .map(|name| Protein { aliases: vec!["alias".into()], ..Protein::named(name) })
            .collect(),
        symmetric(2 * size, both),
        symmetric(2 * size, links.iter().map(|&(u, v)| (u % shift, shift + v % shift, 0.5))),
    )
    .unwrap();
    let module = Module { members: (0..2 * shift).collect(), ..Module::default() };
    Clustering { modules: vec![module], ..Clustering::empty(joint) }
}

/// The left, top, right and bottom of each protein in an SVG.
fn boxes(svg: &str) -> Vec<[f32; 4]> {
    let of_line = |line: &str| {
        let after =
            |start: &str| line.split(start).nth(1).unwrap().split([')', '"']).next().unwrap().to_owned();
        let centre: Vec<f32> = after("translate(").split(' ').map(|number| number.parse().unwrap()).collect();
        let [across, down] =
            ["width=\"", "height=\""].map(|start| after(start).parse::<f32>().unwrap() / 2.0);
        [centre[0] - across, centre[1] - down, centre[0] + across, centre[1] + down]
    };
    svg.lines().filter(|line| line.contains("data-protein")).map(of_line).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        ..Default::default()
    })]

    #[test]
    fn every_protein_is_drawn_and_no_two_overlap(
        names in prop::collection::vec("[A-Za-z0-9]{1,30}", 2..=60),
        edges in prop::collection::vec((0..60u32, 0..60u32), 0..300),
        links in prop::collection::vec((0..60u32, 0..60u32), 0..100),
    ) {
        let mut svg = Vec::new();
        let result = twins(&names, &edges, &links);
        write_svg(&Selection::new(&result, None, &Criteria::default(), Overlay::default())?, &mut svg)?;
        let boxes = boxes(str::from_utf8(&svg)?);
        prop_assert_eq!(boxes.len(), 2 * names.len());
        for (place, a) in boxes.iter().enumerate() {
            prop_assert!(boxes[..place].iter().all(|b| a[2] <= b[0] || b[2] <= a[0] || a[3] <= b[1] || b[3] <= a[1]));
        }
    }
}
