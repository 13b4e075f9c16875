// The invariant culture, normalisation, and a console that is no terminal.
using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;

static class Text
{
    static string Units(string text) => string.Join(".", text.Select(c => ((int)c).ToString("x")));

    static void Main()
    {
        string[] words = { "Zebra", "apple", "éclair", "Apple", "eclair", "co-op", "coop", "10", "9" };
        Array.Sort(words);
        Console.WriteLine(string.Join(" ", words));
        Console.WriteLine($"{string.Compare("a", "B")} {string.Compare("é", "É", true)} {"straße".IndexOf("ss")} {"Ünï".StartsWith("ü", StringComparison.CurrentCultureIgnoreCase)}");
        Console.WriteLine(CultureInfo.InvariantCulture.CompareInfo.Compare("resume", "Résumé", CompareOptions.IgnoreNonSpace | CompareOptions.IgnoreCase));
        Console.WriteLine("Ünïçødé Ωμέγα".ToUpper() + "ÀÉÎ ДОМ".ToLower() + CultureInfo.CurrentCulture.TextInfo.ToTitleCase(" ten pin"));
        foreach (var form in new[] { NormalizationForm.FormC, NormalizationForm.FormD })
            Console.WriteLine(Units("e\u0301\0\u00c5\ufb01\ud55c\ud83c\udfb3".Normalize(form)) + " " + "\u00e9".IsNormalized(form) + "".Normalize(form));
        var date = new DateTime(2001, 2, 3, 16, 5, 6, DateTimeKind.Utc);
        Console.WriteLine($"{date:F} {1234.5:C} [{CultureInfo.CurrentCulture.Name}] {new HebrewCalendar().GetYear(date)}");
        Console.WriteLine(BitConverter.ToString(SHA256.Create().ComputeHash(Encoding.GetEncoding("iso-8859-1").GetBytes("é")), 0, 4));

        Console.ForegroundColor = ConsoleColor.Red;
        Console.Title = "unseen";
        Console.Clear();
        Console.SetCursorPosition(0, 0);
        Console.Beep();
        Console.ResetColor();
        Console.CancelKeyPress += (sender, e) => {};
        Console.OutputEncoding = new UTF8Encoding(false);
        Console.WriteLine($"{Console.IsOutputRedirected} {Console.WindowWidth} {Console.KeyAvailable} {Console.ReadKey(true).Key} {Console.Read()}");
        TextWriter usual = Console.Out;
        var captured = new StringWriter();
        Console.SetOut(captured);
        Console.Write("captured");
        Console.SetOut(usual);
        using (var raw = new StreamWriter(Console.OpenStandardOutput()))
            raw.WriteLine(captured);
        Trace.Listeners.Add(new ConsoleTraceListener());
        Trace.Listeners[1].WriteLine("traced " + Debugger.IsAttached);
    }
}
