//! The results as SVG pictures.

use plotters::coord::CoordTranslate;
use plotters::prelude::*;

use super::row::Row;

const PANEL: (u32, u32) = (560, 380);
const PANELS_ACROSS: usize = 2;
/// Okabe & Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

/// The rows of each problem: a matrix, a k and a tolerance.
fn by_problem(rows: &[Row]) -> Vec<&[Row]> {
    rows.chunk_by(|a, b| (&a.matrix, a.k, a.tolerance) == (&b.matrix, b.k, b.tolerance)).collect()
}

fn label(row: &Row) -> String {
    format!("{}, threads: {}", row.solver, row.threads)
}

fn legend<'a, 'b: 'a>(
    chart: &mut ChartContext<'a, SVGBackend<'b>, impl CoordTranslate>,
    position: SeriesLabelPosition,
) -> anyhow::Result<()> {
    let mut labels = chart.configure_series_labels();
    Ok(labels.position(position).label_font(("sans-serif", 14)).background_style(WHITE.mix(0.85)).draw()?)
}

/// The performance profile of Dolan & Moré (2002): the share of problems that each solver finishes within a factor
/// of the fastest. A failure counts as never finishing.
pub fn profile(rows: &[Row]) -> anyhow::Result<String> {
    let problems = by_problem(rows);
    let ratios = |place: usize| {
        let ratio = |rows: &&[Row]| {
            Some(rows.get(place)?.seconds? / rows.iter().filter_map(|row| row.seconds).reduce(f64::min)?)
        };
        let mut ratios: Vec<f64> = problems.iter().filter_map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        ratios
    };
    let curves: Vec<Vec<f64>> = (0..problems[0].len()).map(ratios).collect();
    let end = 1.5 * curves.iter().flatten().copied().fold(2.0, f64::max);
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (3 * PANEL.0 / 2, 3 * PANEL.1 / 2)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(format!("Performance profile of {} problems", problems.len()), ("sans-serif", 18))
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(56)
            .build_cartesian_2d((1.0..end).log_scale(), 0.0..1.02)?;
        (chart.configure_mesh().max_light_lines(0).label_style(("sans-serif", 14)))
            .x_desc("time over that of the fastest solver")
            .y_desc("share of problems solved")
            .draw()?;
        for ((row, ratios), colour) in problems[0].iter().zip(&curves).zip(COLOURS.iter().cycle()) {
            let (style, share) =
                (colour.stroke_width(2), |count: usize| count as f64 / problems.len() as f64);
            let steps =
                ratios.iter().enumerate().flat_map(|(i, &ratio)| [(ratio, share(i)), (ratio, share(i + 1))]);
            let points = [(1.0, 0.0)].into_iter().chain(steps).chain([(end, share(ratios.len()))]);
            (chart.draw_series(LineSeries::new(points, style))?.label(label(row)))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        legend(&mut chart, SeriesLabelPosition::LowerRight)?;
        page.present()?;
    }
    Ok(svg)
}

/// Residual against time, with one panel for each problem.
pub fn convergence(rows: &[Row]) -> anyhow::Result<String> {
    let panels = by_problem(rows);
    let (across, down) = (panels.len().clamp(1, PANELS_ACROSS), panels.len().div_ceil(PANELS_ACROSS).max(1));
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (PANEL.0 * across as u32, PANEL.1 * down as u32))
            .into_drawing_area();
        page.fill(&WHITE)?;
        for (area, rows) in page.split_evenly((down, across)).iter().zip(panels) {
            let Row { k, matrix, .. } = &rows[0];
            let chosen = rows
                .iter()
                .map(|row| row.statistics.tolerance)
                .filter(|&chosen| chosen > 0.0)
                .reduce(f64::min);
            let tolerance = rows[0].tolerance.or(chosen).unwrap_or(f64::EPSILON);
            let floor = tolerance / 100.0;
            let curve = |row: &'_ Row| -> Vec<(f64, f64)> {
                row.history.iter().map(|point| (point.seconds, point.residual.clamp(floor, 1.0))).collect()
            };
            let end = 1.05 * rows.iter().flat_map(curve).fold(1e-6, |end, (seconds, _)| seconds.max(end));
            let mut chart = ChartBuilder::on(area)
                .caption(format!("{matrix}: k = {k}, tolerance {}", rows[0].accuracy()), ("sans-serif", 18))
                .margin(14)
                .x_label_area_size(40)
                .y_label_area_size(56)
                .build_cartesian_2d(0.0..end, (floor..1.5).log_scale())?;
            (chart.configure_mesh().max_light_lines(0).x_labels(6).label_style(("sans-serif", 14)))
                .y_label_formatter(&|residual| format!("{residual:.0e}"))
                .x_desc("seconds")
                .y_desc("worst residual")
                .draw()?;
            chart.draw_series(LineSeries::new([(0.0, tolerance), (end, tolerance)], BLACK))?;
            for (row, colour) in rows.iter().zip(COLOURS.iter().cycle()) {
                let style = colour.filled().stroke_width(2);
                (chart.draw_series(LineSeries::new(curve(row), style).point_size(2))?)
                    .label(label(row))
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
            }
            legend(&mut chart, SeriesLabelPosition::UpperRight)?;
        }
        page.present()?;
    }
    Ok(svg)
}
