#include "page.h"

#include "html.h"
#include "style.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace f90cuda::report {
namespace {

struct Activity {
  const char *key;
  const char *label;
  const char *colour;
};

constexpr Activity activities[] = {{"host", "host code", "#d0482c"},
                                   {"threads", "regions on threads", "#3f7fd0"},
                                   {"sim", "regions on the simulated device", "#8f6bc0"},
                                   {"launching", "launching kernels", "#7cc08f"},
                                   {"waiting", "waiting for kernels", "#1a8a4a"},
                                   {"copying", "copying data", "#e0a422"},
                                   {"starting", "starting the GPU", "#909090"}};

/// Rows of HTML, by their seconds.
using Rows = std::multimap<double, std::string, std::greater<>>;

std::string summaryOf(const Run &run) {
  std::string text = fmt::format("Target <b>{}</b>", escaped(run.target));
  if (!run.gpu.empty()) text += " on " + escaped(run.gpu);
  if (run.seconds > 0) text += fmt::format(". The run took <b>{}</b>", duration(run.seconds));
  if (run.forecast > 0)
    text += fmt::format(". With a GPU, the model expects <b>{}</b>", duration(run.forecast));
  if (run.ranks.size() > 1) text += fmt::format(". Figures are means over {} profiles", run.ranks.size());
  return "<p>" + text + ".</p>\n";
}

std::string timesOf(const Run &run) {
  const double longest = std::ranges::max(run.ranks, {}, &Rank::seconds).seconds;
  if (longest <= 0)
    return "<p>This profile has no times of the whole run. Link the program again to get them.</p>\n";
  std::map<std::string, double> means;
  std::string html = "<div class='bars'>\n";
  for (const Rank &rank : run.ranks) {
    html += fmt::format("<span>{}</span><div class='bar'>", escaped(rank.name));
    for (const auto &[key, label, colour] : activities) {
      const double seconds = rank.times.contains(key) ? rank.times.at(key) : 0;
      means[key] += seconds / static_cast<double>(run.ranks.size());
      html += fmt::format("<span title='{}: {}' style='width:{:.2f}%;background:{}'></span>", label,
                          duration(seconds), std::min(100 * seconds / longest, 100.0), colour);
    }
    html += fmt::format("</div><span>{}</span>\n", duration(rank.seconds));
  }
  html += "</div><ul class='legend'>";
  for (const auto &[key, label, colour] : activities)
    if (means[key] > 1e-4 * longest)
      html += fmt::format("<li><i style='background:{}'></i>{}: {}", colour, label, duration(means[key]));
  return html + "</ul>\n";
}

std::string adviceOf(const Run &run, const Listing &listing) {
  if (run.advice.empty()) return "<p>No one change would gain 2% of the run.</p>\n";
  Rows rows;
  for (const auto &[key, advice] : run.advice) {
    const auto &[place, code, message, remedy] = advice.obstacle;
    rows.emplace(
        advice.gain,
        fmt::format("<li><b>Up to {}</b> at {}: {} <code>{}</code><br><span class='dim'>{}</span></li>\n",
                    duration(advice.gain), listing.link(place), escaped(message), escaped(code),
                    escaped(remedy)));
  }
  std::string html = "<ol class='advice'>\n";
  for (const auto &[gain, row] : rows) html += row;
  return html + "</ol>\n";
}

/// The source shows the rest.
std::string tableOf(const char *title, const char *headings, const Rows &rows) {
  constexpr std::size_t mostShown = 10;
  if (rows.empty()) return "";
  std::string html = fmt::format("<h2>{}</h2>\n<table class='figures'><tr>{}\n", title, headings);
  std::size_t shown = 0;
  for (auto row = rows.begin(); row != rows.end() && shown++ < mostShown; ++row)
    html += fmt::format("<tr><td class='n'>{}{}\n", duration(row->first), row->second);
  html += "</table>\n";
  if (rows.size() > mostShown)
    html += fmt::format("<p class='dim'>The source below has {} more.</p>\n", rows.size() - mostShown);
  return html;
}

std::string tablesOf(const Run &run, const Listing &listing) {
  Rows host, transfers, regions;
  for (const auto &[key, seconds] : run.host)
    host.emplace(seconds, fmt::format("<td>{}<td>{}", listing.link(key.first), escaped(key.second)));
  for (const auto &[key, transfer] : run.transfers)
    transfers.emplace(transfer.seconds,
                      fmt::format("<td class='n'>{}<td class='n'>{}<td>{}<td>{}", amount(transfer.bytes),
                                  count(transfer.copies), listing.link(key.first), escaped(key.second)));
  for (const auto &[place, region] : run.regions) {
    const auto commonest =
        std::ranges::max_element(region.runs, {}, [](const auto &entry) { return entry.second; });
    regions.emplace(region.seconds,
                    fmt::format("<td class='n'>{}<td class='n'>{}<td>{}<td>{}", duration(region.gpuSeconds),
                                count(region.width), listing.link(place),
                                commonest == region.runs.end()
                                    ? ""
                                    : count(commonest->second) + " × " + escaped(commonest->first)));
  }
  return tableOf("Host code", "<th class='n'>time<th>place<th>in", host) +
         tableOf("Transfers",
                 "<th class='n'>predicted<th class='n'>size<th class='n'>copies<th>place<th>cause",
                 transfers) +
         tableOf(
             "Regions",
             "<th class='n'>time<th class='n'>predicted on a GPU<th class='n'>width<th>place<th>most runs",
             regions);
}

} // namespace

std::string pageOf(const Run &run, const Listing &listing) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>f90cuda report</title><style>{}</style></head><body>
<h1>f90cuda report</h1>
{}<h2>Where the time went</h2>
{}<h2>What to change</h2>
{}{}<h2>Source</h2>
<p class='dim'>A green edge marks a loop that runs in parallel, and a red one a loop that something holds back.</p>
{}</body></html>
)",
                     style, summaryOf(run), timesOf(run), adviceOf(run, listing), tablesOf(run, listing),
                     listing.html());
}

} // namespace f90cuda::report
