// Text handling: a report is built, split, parsed, searched and rewritten.
using System;
using System.Text;

static class Strings
{
    static readonly string[] Items = { "memory chip", "address latch", "clock", "ribbon cable", "socket" };

    static string Report(int round)
    {
        var text = new StringBuilder();
        for (int i = 0; i < 1000; i++)
            text.Append(round * 1000 + i).Append(", ").Append(Items[i % Items.Length])
                .AppendFormat(",{0:D4}\n", i * 37 % 1000);
        return text.ToString();
    }

    static int Vowels(string text)
    {
        int count = 0;
        foreach (char c in text)
            if ("AEIOU".IndexOf(c) >= 0) count++;
        return count;
    }

    static void Main()
    {
        long checksum = 0;
        for (int round = 0; round < 100; round++)
            foreach (string line in Report(round).TrimEnd().Split('\n'))
            {
                string[] fields = line.Split(',');
                string name = fields[1].Trim().ToUpperInvariant().Replace(' ', '_');
                string code = name.Substring(0, 3) + "-" + fields[2];
                checksum += int.Parse(fields[0]) + Vowels(name) + code.Length;
                if (name == "CLOCK" || code.EndsWith("7", StringComparison.Ordinal)) checksum++;
            }
        Console.WriteLine(checksum);
    }
}
