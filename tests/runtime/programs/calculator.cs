// A recursive-descent parser that builds a tree, prints it and evaluates it.
using System;
using System.Collections.Generic;

abstract class Expression
{
    public abstract double Evaluate(IDictionary<string, double> variables);
}

class Atom : Expression
{
    public string Text;
    public override double Evaluate(IDictionary<string, double> variables) =>
        char.IsLetter(Text[0]) ? variables[Text] : double.Parse(Text);
    public override string ToString() => Text;
}

class Binary : Expression
{
    static readonly Dictionary<char, Func<double, double, double>> Operations =
        new Dictionary<char, Func<double, double, double>> {
            ['+'] = (a, b) => a + b, ['-'] = (a, b) => a - b, ['*'] = (a, b) => a * b,
            ['/'] = (a, b) => a / b, ['^'] = Math.Pow
        };
    public char Operator;
    public Expression Left, Right;
    public override double Evaluate(IDictionary<string, double> variables) =>
        Operations[Operator](Left.Evaluate(variables), Right.Evaluate(variables));
    public override string ToString() => $"({Operator} {Left} {Right})";
}

class Parser
{
    static readonly string[] Levels = { "+-", "*/", "^" };
    readonly string text;
    int position;

    public Parser(string source) { text = source.Replace(" ", "") + "$"; }

    public Expression ParseUntil(char closer)
    {
        Expression result = ParseLevel(0);
        if (text[position++] != closer) throw new FormatException($"expected {closer} at {position}");
        return result;
    }

    Expression ParseLevel(int level)
    {
        if (level == Levels.Length) return ParseAtom();
        Expression left = ParseLevel(level + 1);
        while (Levels[level].IndexOf(text[position]) >= 0)
        {
            char op = text[position++];
            left = new Binary { Operator = op, Left = left, Right = ParseLevel(op == '^' ? level : level + 1) };
        }
        return left;
    }

    Expression ParseAtom()
    {
        if (text[position] == '(') { position++; return ParseUntil(')'); }
        int start = position;
        while (char.IsLetterOrDigit(text[position]) || text[position] == '.') position++;
        if (start == position) throw new FormatException($"expected a value at {position + 1}");
        return new Atom { Text = text.Substring(start, position - start) };
    }
}

static class Calculator
{
    static void Main()
    {
        var variables = new Dictionary<string, double>();
        for (string line; (line = Console.ReadLine()) != null;)
        {
            string[] sides = line.Split('=');
            try
            {
                Expression tree = new Parser(sides[1]).ParseUntil('$');
                Console.WriteLine("{0} = {1:G10}", tree, variables[sides[0].Trim()] = tree.Evaluate(variables));
            }
            catch (Exception e) { Console.WriteLine(line + ": " + e.Message); }
        }
    }
}
