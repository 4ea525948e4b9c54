//! From the files that users download to one joint graph.
//!
//! [`load`] reads every file at once, decides which networks are of one species, joins the identifiers of the
//! similarity tables to the networks' proteins, and accounts for all that it left out. It reports its counts and
//! warnings as `tracing` events, and returns them in a [`Summary`]. [`Data`] in memory can take any file's place.
//!
//! ```
//! use asmodel_inputs::{Data, Pairs, Request, load};
//!
//! let mut request = Request::default();
//! request.add_network("yeast", Data::Text(b"source,target\nRRP4,RRP40\n".as_slice().into()));
//! let names = vec!["EXOSC2".into(), "EXOSC3".into()];
//! request.add_network("human", Data::Pairs(Pairs { names, pairs: vec![(0, 1, 1.0)] }.into()));
//! request.add_similarity(Data::Text(b"RRP4 EXOSC2 0.4".as_slice().into()));
//! assert_eq!(load(&request)?.summary.links, 1);
//! # Ok::<(), asmodel_inputs::Error>(())
//! ```

mod aliases;
pub mod curated;
mod diamond;
mod error;
mod evaluation;
mod files;
mod indexed;
mod links;
mod load;
mod networks;
mod overlap;
mod pack;
mod proteome_file;
mod proteomes;
mod request;
mod search;
mod self_scores;
mod species;
mod summary;
mod synonyms;
mod table;

pub use asmodel_formats::{Diagnostic, Hint, OptionFormatter, Pairs, Setting};
pub use diamond::abandon_searches;
pub use error::Error;
pub use evaluation::load_clusters;
pub use load::{Loaded, load, load_with};
pub use networks::{read_network, read_network_with};
pub use pack::{Inspection, inspect, pack, pack_with};
pub use request::{Data, Reading, Request, Source, SpeciesChoice};
pub use summary::{FileSummary, NetworkSummary, Role, SpeciesDecision, Summary, TableSummary};
