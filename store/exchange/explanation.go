package exchange

import (
	"cmp"
	"time"

	"code-timeline/store"
)

type nodeExplanations struct {
	Before *nodeExplanation `json:"before,omitempty"`
	After  *nodeExplanation `json:"after,omitempty"`
}

type nodeExplanation struct {
	Lineas  []nodeLine `json:"lineas"`
	Resumen string     `json:"resumen"`
	Nivel   string     `json:"nivel,omitempty"`
	Motor   string     `json:"motor,omitempty"`
	Modelo  string     `json:"modelo,omitempty"`
	Gasto   *nodeUsage `json:"gasto,omitempty"`
	Fecha   string     `json:"fecha,omitempty"`
}

// nodeLine is a note on one row. N counts the rows of a fragment, not the lines of the file.
type nodeLine struct {
	N   float64 `json:"n"`
	Que string  `json:"que"`
}

type nodeUsage struct {
	Entrada int      `json:"entrada,omitempty"`
	Salida  int      `json:"salida,omitempty"`
	Total   int      `json:"total,omitempty"`
	USD     *float64 `json:"usd"`
}

var nodeLevels = [...]struct {
	level store.Level
	nivel string
}{{store.LevelConcise, "concisa"}, {store.LevelNormal, "normal"}, {store.LevelExtended, "extensa"}}

func toNodeExplanation(x *store.Explanation, side fragment) *nodeExplanation {
	if x == nil {
		return nil
	}
	n := &nodeExplanation{Lineas: []nodeLine{}, Resumen: x.Summary, Motor: x.Engine, Modelo: cmp.Or(x.Model, x.Engine, nodeAuthorModel)}
	for _, note := range x.Lines {
		if row := side.row(note.Line); row > 0 {
			n.Lineas = append(n.Lineas, nodeLine{N: float64(row), Que: note.Text})
		}
	}
	for _, l := range nodeLevels {
		if l.level == x.Level {
			n.Nivel = l.nivel
		}
	}
	if u := x.Usage; u != (store.Usage{}) {
		n.Gasto = &nodeUsage{Entrada: u.Input, Salida: u.Output, Total: u.Total, USD: unlessZero(u.USD)}
	}
	if !x.Date.IsZero() {
		n.Fecha = x.Date.Format(time.RFC3339Nano)
	}
	return n
}

func (n *nodeExplanation) explanation(f *store.File, side store.Side) *store.Explanation {
	if n == nil {
		return nil
	}
	x := &store.Explanation{Summary: n.Resumen, Engine: n.Motor}
	x.Date, _ = parseDate(n.Fecha)
	if n.Modelo != nodeAuthorModel {
		x.Model = n.Modelo
	}
	lines := f.FragmentLines(side)
	for _, l := range n.Lineas {
		row := lineNumber(l.N)
		// The Node tool lets through a note on a gap or past the end.
		line := max(f.LineStart, 1) - 1 + row
		if row >= 1 && row <= len(lines) {
			line = cmp.Or(lines[row-1], line)
		}
		x.Lines = append(x.Lines, store.LineNote{Line: line, Text: l.Que})
	}
	for _, l := range nodeLevels {
		if l.nivel == n.Nivel {
			x.Level = l.level
		}
	}
	if g := n.Gasto; g != nil {
		x.Usage = store.Usage{Input: g.Entrada, Output: g.Salida, Total: g.Total, USD: orZero(g.USD)}
	}
	return x
}
