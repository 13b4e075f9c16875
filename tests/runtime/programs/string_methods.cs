// Searching, slicing, comparing and encoding strings.
using System;
using System.Text;

static class StringMethods
{
    const string Sentence = "  The quick brown fox, the lazy dog.  ";

    static void Row(params object[] cells) => Console.WriteLine(string.Join("|", cells));

    static void Search(string text)
    {
        Row(text.Length, text[4], text.IndexOf('q'), text.LastIndexOf('o'), text.IndexOf('!'));
        Row(text.IndexOf("the"), text.IndexOf("the", StringComparison.OrdinalIgnoreCase));
        Row(text.IndexOfAny(new[] { ',', '.' }), text.Contains("fox"), text.LastIndexOf("o"));
        Row(text.StartsWith("The"), text.EndsWith("dog", StringComparison.Ordinal));
    }

    static void Edit(string text)
    {
        Row(text.Substring(4, 5), text.Remove(3), text.Insert(4, "very "));
        Row(text.Replace('o', '0'), text.Replace("the", "a"), text.Replace(" ", ""));
        Row(text.ToUpper(), text.ToLowerInvariant(), text.TrimEnd('.', 'g'));
        Row(text.Split(' '));
        Row("a,,b;c".Split(new[] { ',', ';' }, StringSplitOptions.RemoveEmptyEntries));
        Row("7".PadLeft(3, '0'), "x".PadRight(3), new string('-', 4), string.Concat("a", null, 1));
        char[] letters = text.ToCharArray(0, 9);
        Array.Reverse(letters);
        Row(new string(letters), new string(letters, 1, 3));
    }

    static void Compare()
    {
        Row(string.CompareOrdinal("a", "B"), Math.Sign(string.Compare("a", "B")), "b".CompareTo("b"));
        Row("abc".Equals("ABC", StringComparison.OrdinalIgnoreCase), string.Equals(null, ""));
        Row(string.IsNullOrEmpty(""), string.IsNullOrWhiteSpace(" \t"));
        foreach (char c in "a7 _É") Row(char.IsLetter(c), char.IsDigit(c), char.GetUnicodeCategory(c));
    }

    static void Encode(string text)
    {
        byte[] bytes = Encoding.UTF8.GetBytes(text);
        Row(text, text.Length, bytes.Length, Encoding.UTF8.GetString(bytes) == text);
        Row(BitConverter.ToString(bytes), Convert.ToBase64String(bytes));
        Row(Encoding.Unicode.GetByteCount(text), Encoding.ASCII.GetString(Encoding.ASCII.GetBytes(text)));
        Row(char.ConvertToUtf32(text, text.Length - 2), text.ToUpperInvariant());
    }

    static void Main()
    {
        string text = Sentence.Trim();
        Search(text);
        Edit(text);
        Compare();
        Encode("naïve Ωμ 日本 \U0001F3B3");
        try { text.Substring(99); }
        catch (ArgumentOutOfRangeException e) { Console.WriteLine(e.ParamName); }
    }
}
