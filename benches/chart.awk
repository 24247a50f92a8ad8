# Draws the rows that run.sh collects as an SVG: a dot for each input, on a logarithmic axis.
function across(ratio) { return 330 + 52 * log(ratio < 0.125 ? 0.125 : ratio > 256 ? 256 : ratio) / log(2) }
function escaped(text) { gsub(/&/, "\\&amp;", text); gsub(/</, "\\&lt;", text); return text }
function finish() {
    if (count) body = body sprintf("<path d='M%.0f %dv18' stroke='#111' stroke-width='3'/>\n", across(exp(logs / count)), y - 9)
    count = logs = 0
}
BEGIN { FS = "\t"; y = 20 }
# These rows are beside another call of our own, not a peer.
$5 == "c_tdotri" || $5 == "making the world" { next }
$1 != feature {
    finish(); feature = $1; y += 22
    labels = labels sprintf("<text x='8' y='%d'>%s</text>\n", y + 4, escaped(feature))
}
{
    body = body sprintf("<circle cx='%.0f' cy='%d' r='4' fill='%s' opacity='.6'/>\n", across($6 / $3) , y, $6 < $3 ? "#c33" : "#27a")
    logs += log($6 / $3); count++
}
END {
    finish()
    printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 860 %d' font-family='sans-serif' font-size='12'>\n", y + 20
    print "<rect width='100%' height='100%' fill='#fff'/>" labels "<g transform='translate(90)'>"
    for (ratio = 0.25; ratio <= 256; ratio *= 2) {
        printf "<path d='M%.0f 26V%d' stroke='%s'/>", across(ratio), y + 12, ratio == 1 ? "#555" : "#ddd"
        printf "<text x='%.0f' y='18' text-anchor='middle'>%gx</text>\n", across(ratio), ratio
    }
    print body "</g></svg>"
}
