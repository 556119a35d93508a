package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"umlls/analysis/check"
	"umlls/analysis/project/ignore"
	"umlls/lang/source"
)

func (c console) addTimeout(command *cobra.Command) *check.Options {
	options := &check.Options{Schedule: &check.Schedule{Progress: c.meter.Report}}
	command.Flags().DurationVar(&options.Timeout, "timeout", c.timeout, "give the solver this `duration` for each verdict, as in 30s or 2m")
	command.PreRunE = func(*cobra.Command, []string) error {
		options.TimeoutGiven = command.Flags().Changed("timeout")
		if options.Timeout <= 0 {
			return errors.New("--timeout must be more than 0")
		}
		c.meter.Start()
		return nil
	}
	return options
}

// choice is a flag with a few allowed values.
type choice struct {
	value   string
	allowed []string
}

func addChoice(command *cobra.Command, name, usage, initial string, allowed ...string) *choice {
	flag := &choice{initial, allowed}
	command.Flags().Var(flag, name, usage)
	_ = command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp))
	return flag
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it must be %s", source.List(c.allowed, "or", len(c.allowed)))
	}
	c.value = value
	return nil
}

// patterns is a flag that can be repeated.
type patterns []string

func (p *patterns) String() string { return strings.Join(*p, " ") }
func (p *patterns) Type() string   { return "pattern" }

func (p *patterns) Set(value string) error {
	value = filepath.ToSlash(value)
	if _, ok := ignore.Parse(".", value); !ok {
		return errors.New("a pattern " + ignore.Rule)
	}
	*p = append(*p, value)
	return nil
}
