package main

import "github.com/spf13/cobra"

func (c console) formatCommand() *cobra.Command { return &cobra.Command{Use: "fmt", Hidden: true} }
