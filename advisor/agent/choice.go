package agent

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"code-timeline/store"
)

const choiceState = "explain"

// Choice is how explanations are generated.
type Choice struct {
	Level  store.Level `json:"level"`
	Engine Engine      `json:"engine"`
	Model  string      `json:"model"`
}

// Levels lists the levels, from least to most said.
func Levels() []store.Level {
	return []store.Level{store.LevelConcise, store.LevelNormal, store.LevelExtended}
}

// Remembered returns the level, engine and model that Explain uses when the request names none. chosen
// is false until the user has picked a level.
func Remembered(st *store.Store) (c Choice, chosen bool, err error) {
	saved, err := store.ReadState[Choice](st, choiceState)
	if err != nil {
		return Choice{}, false, err
	}
	c, err = Choice{}.completed(saved)
	return c, saved.Level != "", err
}

// completed fills c's empty fields: from the environment, from saved, then
// with the defaults. A model is only ever used with the engine it was named for.
func (c Choice) completed(saved Choice) (Choice, error) {
	fromEnv, err := engineFromEnv("CODE_TIMELINE_MOTOR_EXPLICAR")
	if err != nil {
		return c, err
	}
	if c.Level = cmp.Or(c.Level, saved.Level, store.LevelNormal); !slices.Contains(Levels(), c.Level) {
		return c, fmt.Errorf("unknown level %q; choose concise, normal or extended", c.Level)
	}
	usual := cmp.Or(fromEnv, saved.Engine, Claude)
	if c.Engine, err = ParseEngine(string(cmp.Or(c.Engine, usual))); err != nil {
		return c, err
	}
	if c.Engine == usual {
		c.Model = cmp.Or(c.Model, os.Getenv("CODE_TIMELINE_MODELO_EXPLICAR"))
	}
	if c.Engine == saved.Engine {
		c.Model = cmp.Or(c.Model, saved.Model)
	}
	if c.Model = cmp.Or(c.Model, Models(c.Engine)[0]); strings.HasPrefix(c.Model, "-") {
		return c, fmt.Errorf("%q is not the name of a model", c.Model)
	}
	return c, nil
}

// rememberLevel keeps a level as soon as it is picked, so that a failed run does not ask again.
func rememberLevel(st *store.Store, level store.Level) error {
	return store.UpdateState(st, choiceState, func(saved *Choice) { saved.Level = level })
}

// rememberEngine saves the engine and the model. Call it only after they have worked, so that a
// mistyped model is not kept.
func rememberEngine(st *store.Store, c Choice) error {
	return store.UpdateState(st, choiceState, func(saved *Choice) { saved.Engine, saved.Model = c.Engine, c.Model })
}
