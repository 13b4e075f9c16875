// Reads a stock ledger from standard input, and ends through Environment.Exit with its error count.
using System;
using System.Collections.Generic;

static class ConsoleInput
{
    static readonly SortedDictionary<string, int> Stock =
        new SortedDictionary<string, int>(StringComparer.Ordinal);

    static void Apply(string[] words)
    {
        if (words.Length != 3) throw new FormatException("expected three words");
        Stock.TryGetValue(words[1], out int held);
        int amount = int.Parse(words[2]);
        switch (words[0])
        {
            case "add":
                Stock[words[1]] = held + amount;
                break;
            case "take":
                if (amount > held) throw new InvalidOperationException("only " + held + " left");
                Stock[words[1]] = held - amount;
                break;
            default:
                throw new FormatException("unknown verb " + words[0]);
        }
    }

    static void Main(string[] args)
    {
        Console.WriteLine(args.Length + " arguments, first character " + (char)Console.Read());
        Console.WriteLine("title:" + Console.ReadLine());

        int errors = 0, number = 1;
        for (string line; (line = Console.ReadLine()) != "end";)
        {
            number++;
            if (line.Trim().Length == 0) continue;
            try
            {
                Apply(line.Split(new[] { ' ', '\t' }, StringSplitOptions.RemoveEmptyEntries));
            }
            catch (Exception e) when (e is FormatException || e is InvalidOperationException)
            {
                Console.WriteLine("line {0}: {1}", number, e.Message);
                errors++;
            }
        }
        foreach (var item in Stock) Console.WriteLine("{0,-10}{1,5}", item.Key, item.Value);
        Console.WriteLine("rest: " + Console.In.ReadToEnd().Length);
        Console.WriteLine((Console.ReadLine() == null) + " " + Console.Read());

        Console.Write("no newline before the exit");
        try
        {
            Environment.Exit(10 + errors);
        }
        finally
        {
            Console.WriteLine("Exit does not unwind");
        }
    }
}
