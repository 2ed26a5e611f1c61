package theme

// shade is one colour at each depth. The nearest of 256 colours to a pale tint
// is a grey, so each is chosen rather than computed.
type shade struct {
	rgb   uint32
	index uint8
	basic int8 // one of the eight basic colours, or none
}

const (
	none int8 = iota - 1
	_
	red
	green
	yellow
	blue
	magenta
	cyan
)

func (s shade) at(depth Depth) Color {
	switch {
	case depth == TrueColor:
		return Color{depth, s.rgb}
	case depth == Colors256:
		return Color{depth, uint32(s.index)}
	case depth == Colors16 && s.basic != none:
		return Color{depth, uint32(s.basic)}
	default:
		return Color{}
	}
}

// tint colours one kind of changed line: its sign, and the background of the
// line, of the line under the cursor, and of its changed words.
type tint struct{ sign, line, cursor, word shade }

// palette holds a theme's colours. Body text and the background stay the terminal's own.
type palette struct {
	muted, faint, border                         shade
	accent, good, warn, bad, proposal, jump      shade
	onAccent                                     shade
	surface, cursor, selection, match            shade
	added, removed, proposed                     tint
	keyword, typeName, function, literal, number shade
	comment                                      shade
}

func darkPalette() palette {
	return palette{
		muted:     shade{0x9aa4b5, 248, none},
		faint:     shade{0x737d8f, 244, none},
		border:    shade{0x454d5d, 239, none},
		accent:    shade{0x7fb0ff, 111, cyan},
		good:      shade{0x7fd18b, 114, green},
		warn:      shade{0xe8c070, 179, yellow},
		bad:       shade{0xff8080, 210, red},
		proposal:  shade{0xc8a4ff, 183, magenta},
		jump:      shade{0x6fd3d3, 80, cyan},
		onAccent:  shade{0x12151b, 233, none},
		surface:   shade{0x252a35, 235, none},
		cursor:    shade{0x2b3240, 236, none},
		selection: shade{0x2c4068, 238, none},
		match:     shade{0x5c4d1c, 58, none},
		added:     tint{shade{0x7fd18b, 114, green}, shade{0x173323, 22, none}, shade{0x20452f, 22, none}, shade{0x245c38, 28, none}},
		removed:   tint{shade{0xff8080, 210, red}, shade{0x3b1e24, 52, none}, shade{0x502830, 52, none}, shade{0x732d37, 88, none}},
		proposed:  tint{shade{0xc8a4ff, 183, magenta}, shade{0x2c2445, 53, none}, shade{0x3a2f5c, 53, none}, shade{0x4e3d80, 55, none}},
		keyword:   shade{0xd2a8f5, 183, magenta},
		typeName:  shade{0x7ad7d7, 116, cyan},
		function:  shade{0x8fbcff, 111, none},
		literal:   shade{0xdcc48c, 186, yellow},
		number:    shade{0xffab7a, 216, yellow},
		comment:   shade{0x939db0, 249, none},
	}
}

func lightPalette() palette {
	return palette{
		muted:     shade{0x56606f, 240, none},
		faint:     shade{0x7c8594, 244, none},
		border:    shade{0xc0c6d0, 250, none},
		accent:    shade{0x1a5fd0, 26, blue},
		good:      shade{0x17722f, 22, green},
		warn:      shade{0x8f5c00, 94, magenta},
		bad:       shade{0xc0222e, 124, red},
		proposal:  shade{0x7438cf, 91, magenta},
		jump:      shade{0x08707c, 24, blue},
		onAccent:  shade{0xffffff, 231, none},
		surface:   shade{0xeef1f5, 255, none},
		cursor:    shade{0xe6ebf3, 254, none},
		selection: shade{0xcfe0fc, 153, none},
		match:     shade{0xfcefa8, 229, none},
		added:     tint{shade{0x17722f, 22, green}, shade{0xe2f7e6, 194, none}, shade{0xcbefd3, 194, none}, shade{0xa8e6b7, 157, none}},
		removed:   tint{shade{0xc0222e, 124, red}, shade{0xfeeae9, 224, none}, shade{0xfbd8d6, 224, none}, shade{0xf9bdba, 217, none}},
		proposed:  tint{shade{0x7438cf, 91, magenta}, shade{0xf2ecfe, 189, none}, shade{0xe5dbfb, 189, none}, shade{0xd6c5f9, 183, none}},
		keyword:   shade{0x8530b8, 90, magenta},
		typeName:  shade{0x086873, 23, blue},
		function:  shade{0x1c52b5, 25, none},
		literal:   shade{0x7d5200, 94, blue},
		number:    shade{0xa63f0a, 124, blue},
		comment:   shade{0x5f6877, 241, none},
	}
}

// withoutRedAndGreen sets blue against orange, which stay apart under the
// common kinds of colour blindness. Proposed lines are blue too: violet beside
// blue would be no distinction, and their heading says what they are.
func (p palette) withoutRedAndGreen(dark bool) palette {
	if dark {
		p.added = tint{shade{0x6cb8ff, 75, cyan}, shade{0x142c4a, 17, none}, shade{0x1b3b63, 18, none}, shade{0x1f4e87, 25, none}}
		p.removed = tint{shade{0xffa64d, 215, yellow}, shade{0x3b2812, 58, none}, shade{0x503618, 58, none}, shade{0x6e4414, 94, none}}
		p.warn = shade{0xf2e98c, 229, magenta}
		p.selection = shade{0x394050, 238, none}
	} else {
		p.added = tint{shade{0x0a58c2, 25, blue}, shade{0xe1f0ff, 195, none}, shade{0xcbe3fd, 195, none}, shade{0xaed4fc, 153, none}}
		p.removed = tint{shade{0xa34700, 130, red}, shade{0xfff0dc, 230, none}, shade{0xfde2bf, 230, none}, shade{0xfbcd92, 223, none}}
		p.selection = shade{0xd5d9e0, 252, none}
	}
	p.proposed, p.good, p.bad = p.added, p.added.sign, p.removed.sign
	return p
}
