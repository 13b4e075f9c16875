// StringBuilder across its chunk boundaries, and the identity of interned strings.
using System;
using System.IO;
using System.Text;

static class Elsewhere
{
    public static string Greeting() => "hello";
}

static class Builders
{
    static string Wrap(string text, int width)
    {
        var page = new StringBuilder();
        int column = 0;
        foreach (string word in text.Split(' '))
        {
            if (column > 0 && column + word.Length >= width) { page.AppendLine(); column = 0; }
            else if (column > 0) { page.Append(' '); column++; }
            page.Append(word);
            column += word.Length;
        }
        return page.ToString();
    }

    static void Interning()
    {
        string built = new StringBuilder("hel").Append("lo").ToString();
        Console.WriteLine(ReferenceEquals("hello", Elsewhere.Greeting()));
        Console.WriteLine((built == "hello") + " " + ReferenceEquals(built, "hello"));
        Console.WriteLine(ReferenceEquals(string.Intern(built), "hello"));
        string novel = new string('z', 7);
        Console.WriteLine(string.IsInterned(novel) == null);
        string interned = string.Intern(novel);
        GC.Collect();
        Console.WriteLine(ReferenceEquals(string.IsInterned(new string('z', 7)), interned));
        Console.WriteLine(ReferenceEquals("", string.Empty));
    }

    static void Main()
    {
        var text = new StringBuilder(4);
        text.Append(1).Append(2.5).Append(true).Append('c', 3).Append(7L).AppendFormat("<{0:D3}>", 9);
        Console.WriteLine(text);
        text.Insert(0, "start ").Remove(7, 3).Replace("ccc", "-").Replace('<', '[');
        text[0] = 'S';
        Console.WriteLine(text + " " + text.Length);
        text.Length = 5;
        for (int i = 0; i < 500; i++) text.Append(i).Append(',');
        Console.WriteLine(text.Length + " " + text.ToString(1000, 24) + " " + text[1500]);
        Console.WriteLine(text.Replace(",49", ";").ToString().Substring(text.Length - 30));
        Console.WriteLine(text.Clear().Length);
        Console.WriteLine(Wrap("every byte of this text has crossed the eight data pins of a chip", 20));

        var writer = new StringWriter();
        writer.WriteLine("{0} lines", 2);
        writer.Write(0.25);
        Console.WriteLine(new StringReader(writer.ToString()).ReadLine());
        Interning();
    }
}
