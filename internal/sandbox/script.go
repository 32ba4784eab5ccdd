package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gowebpki/jcs"
)

// Turn scripts a team's answer. The first one that matches a message is played.
type Turn struct {
	// Message and SystemPrompt are text that the message and the orchestrator's
	// prompt must contain, however either is spaced or wrapped. Empty matches anything.
	Message      string `yaml:"message"`
	SystemPrompt string `yaml:"system_prompt"`
	// After is the same for some earlier message of the chat, and Skill for the content of
	// some skill of the project.
	After string `yaml:"after"`
	Skill string `yaml:"skill"`
	// Steps are what the orchestrator does.
	Steps []Step `yaml:"steps"`
	// Variants replace Steps. Each match plays the next one, and the first follows the last.
	Variants [][]Step `yaml:"variants"`
	// Judge is how classify-choice rates the answer.
	Judge []Verdict `yaml:"judge"`
	// CostUSD replaces the cost worked out from the tokens. UnknownCost makes it null.
	CostUSD     *float64 `yaml:"cost_usd"`
	UnknownCost bool     `yaml:"unknown_cost"`
	// Legacy marks the events as version 2, as in a chat from before contract 3.
	Legacy bool `yaml:"-"`

	played int
}

// Step is one thing that an agent does. It has exactly one of Say, Tool,
// Delegate, Parallel, Wait, Hang, Fail, Glitch, Event and Hook.
type Step struct {
	// Say streams text, a line to an event. In it, {{message}} is the user's
	// message, {{attachments}} the names of its files, and {{output.NAME}} the
	// last output of a tool or member.
	Say string `yaml:"say"`
	// Tool calls a client tool with Args, or a built-in one that gives Result.
	// An agent cannot see a tool that is not both registered and enabled, and skips the step.
	Tool      string         `yaml:"tool"`
	Args      JSON           `yaml:"args"`
	Result    string         `yaml:"result"`
	Signature SignatureFault `yaml:"-"`
	// Kind replaces "client" in the request, which is then not waited for.
	Kind string `yaml:"-"`
	// Delegate has the named member do Steps. It is skipped if the team has no such member.
	Delegate string `yaml:"delegate"`
	Task     string `yaml:"task"`
	Steps    []Step `yaml:"steps"`
	// Parallel runs steps, and all their repeats, at once.
	Parallel []Step        `yaml:"parallel"`
	Wait     time.Duration `yaml:"wait"`
	// Hang waits until the turn is cancelled.
	Hang bool `yaml:"hang"`
	// Fail ends the turn with this message.
	Fail string `yaml:"fail"`
	// Repeat does the step this many times.
	Repeat int `yaml:"repeat"`

	// Glitch spoils the stream, once a client is listening. One that hits an
	// event hits the next, or the next of the type On.
	Glitch Glitch `yaml:"-"`
	On     string `yaml:"-"`
	// Event emits an event of any type with Data, checked by nothing.
	Event string `yaml:"-"`
	Data  JSON   `yaml:"-"`
	// Hook is called with the chat's id, and may block.
	Hook func(chatID string) `yaml:"-"`
}

// JSON is the text of a JSON object. Empty stands for {}.
type JSON string

func (j JSON) raw() json.RawMessage {
	if j == "" {
		return json.RawMessage("{}")
	}
	return json.RawMessage(j)
}

// unscripted does not repeat the message, so that no check of the answer passes by accident.
var unscripted = Turn{Steps: []Step{{Say: "Hello from the Envai sandbox.\nNo scripted turn matches this message.\n"}}}

// SetTurns replaces the script.
func (s *Server) SetTurns(turns ...Turn) error {
	if err := checkTurns(turns); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = slices.Clone(turns)
	return nil
}

func (s *Server) scriptFor(ch *chat, message string) Turn {
	for i, script := range s.script {
		if !s.matches(script, ch, message) {
			continue
		}
		if len(script.Variants) > 0 {
			script.Steps = script.Variants[script.played%len(script.Variants)]
			s.script[i].played++
		}
		return script
	}
	return unscripted
}

func (s *Server) matches(script Turn, ch *chat, message string) bool {
	askedBefore := func(t *turn) bool { return containsWords(t.message, script.After) }
	teaches := func(k *skill) bool { return containsWords(k.content, script.Skill) }
	return containsWords(message, script.Message) &&
		containsWords(ch.team.orchestrator.systemPrompt, script.SystemPrompt) &&
		(script.After == "" || slices.ContainsFunc(ch.turns, askedBefore)) &&
		(script.Skill == "" || slices.ContainsFunc(s.skills.of(ch.project), teaches))
}

// containsWords ignores how either text is spaced or wrapped.
func containsWords(text, part string) bool {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return part == "" || strings.Contains(words(text), words(part))
}

var placeholder = regexp.MustCompile(`\{\{ *(message|attachments|output\.[^{}]*?) *\}\}`)

const maxRepeat = 1_000_000

func checkTurns(turns []Turn) error {
	for i, turn := range turns {
		var err error
		switch cost := turn.CostUSD; {
		case cost != nil && (*cost < 0 || math.IsNaN(*cost) || math.IsInf(*cost, 0)):
			err = errors.New("cost_usd must be a number, zero or more")
		case cost != nil && turn.UnknownCost:
			err = errors.New("cost_usd and unknown_cost cannot both be set")
		case len(turn.Steps) > 0 && len(turn.Variants) > 0:
			err = errors.New("steps and variants cannot both be set")
		case len(turn.Variants) > 0:
			err = checkVariants(turn.Variants)
		default:
			err = checkTurnSteps(turn.Steps)
		}
		if err := cmp.Or(err, checkVerdicts(turn.Judge)); err != nil {
			return fmt.Errorf("turn %d: %w", i+1, err)
		}
	}
	return nil
}

func checkVariants(variants [][]Step) error {
	for i, steps := range variants {
		if err := checkTurnSteps(steps); err != nil {
			return fmt.Errorf("variant %d: %w", i+1, err)
		}
	}
	return nil
}

func checkTurnSteps(steps []Step) error {
	if len(steps) == 0 {
		return errors.New("it has no steps")
	}
	return checkSteps(steps, 1, map[string]bool{"message": true, "attachments": true})
}

// checkSteps validates steps, and adds to quotable each placeholder that they give a value. times
// is how often the enclosing steps repeat them.
func checkSteps(steps []Step, times int, quotable map[string]bool) error {
	for i, step := range steps {
		if err := step.check(times, quotable); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

func (s Step) check(times int, quotable map[string]bool) error {
	actions := slices.DeleteFunc([]bool{
		s.Say != "", s.Tool != "" && s.Glitch != OtherTurn, s.Delegate != "", len(s.Parallel) > 0,
		s.Wait > 0, s.Hang, s.Fail != "", s.Glitch != 0, s.Event != "", s.Hook != nil,
	}, func(set bool) bool { return !set })
	_, badArgs := jcs.Transform(s.Args.raw())
	switch {
	case len(actions) != 1:
		return errors.New("it needs exactly one of say, tool, delegate, parallel, wait, hang and fail")
	case s.Tool == "" && (s.Args != "" || s.Result != ""):
		return errors.New("args and result belong to a tool step")
	case s.Delegate == "" && (s.Task != "" || len(s.Steps) > 0):
		return errors.New("task and steps belong to a delegate step")
	case s.Repeat < 0 || s.Repeat > maxRepeat/times:
		return fmt.Errorf("repeat must be from 1 to %d, counting the repeats of the steps around it", maxRepeat)
	case badArgs != nil || !json.Valid(s.Args.raw()) || s.Args.raw()[0] != '{':
		return errors.New("args must be a JSON object")
	case !json.Valid(s.Data.raw()):
		return errors.New("data must be JSON")
	}
	for _, match := range placeholder.FindAllStringSubmatch(s.Say, -1) {
		if !quotable[match[1]] {
			return fmt.Errorf("%q names no tool or member of an earlier step", match[0])
		}
	}
	err := checkSteps(slices.Concat(s.Steps, s.Parallel), times*max(1, s.Repeat), quotable)
	if name := s.Tool + s.Delegate; name != "" {
		quotable["output."+name] = true
	}
	return err
}
