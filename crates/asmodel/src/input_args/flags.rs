//! The flags that stand for the libraries' settings in warnings and errors.

use asmodel_inputs::{OptionFormatter, Setting};

/// Writes a setting as the flag that sets it, as in `--header no`.
pub const FLAGS: OptionFormatter = OptionFormatter(flag);

fn flag(setting: Setting, value: Option<&str>) -> String {
    format!("--{}{}", setting.key(), value.map(|value| format!(" {value}")).unwrap_or_default())
}
