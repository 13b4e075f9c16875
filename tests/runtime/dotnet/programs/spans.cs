// The routines that work a word at a time, at every length and alignment.
using System.Collections;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Text;

var sums = new SortedDictionary<string, uint>(StringComparer.Ordinal);
void Note(string name, object value) {
    uint sum = sums.GetValueOrDefault(name);
    foreach (char c in value is IEnumerable items and not string ? string.Join(",", items.Cast<object>()) : $"{value}")
        sum = sum * 31 + c;
    sums[name] = sum;
}

var random = new Random(1);
foreach (string alphabet in new[] { "abcXYZ09 ", "aaaaaaaaaaaaaaaaaaaAé", "aaaaaaaaé€ж\ud83d\ude00" }) {
    for (int length = 0; length < 70; length++) {
        string text = new(random.GetItems(alphabet.AsSpan(), length + 3));
        ReadOnlySpan<char> chars = text.AsSpan(length % 4);
        byte[] bytes = Encoding.UTF8.GetBytes(chars.ToArray());
        Span<byte> part = bytes.AsSpan(Math.Min(length % 3, bytes.Length));
        byte[] changed = part.ToArray();
        if (changed.Length > 0)
            changed[random.Next(changed.Length)] ^= 0xA0;

        Note("utf8", bytes);
        Note("decode", Encoding.UTF8.GetString(changed) + Encoding.UTF8.GetCharCount(part) + Encoding.UTF8.GetByteCount(chars));
        Note("ascii", Encoding.ASCII.GetString(part) + Ascii.IsValid(chars) + Ascii.IsValid(changed) + Ascii.EqualsIgnoreCase(part, chars));
        Note("narrow", Encoding.ASCII.GetBytes(text).Concat(Encoding.Latin1.GetBytes(text)));
        Note("latin1", Encoding.Latin1.GetString(changed));
        Note("utf16", Encoding.Unicode.GetString(Encoding.Unicode.GetBytes(text)));
        Note("case", text.ToUpperInvariant() + text.ToLower() + text.Equals(text.ToUpper(), StringComparison.OrdinalIgnoreCase));
        Note("search", (chars.IndexOf('Z'), chars.LastIndexOf('é'), text.IndexOf("aA"), part.IndexOfAny("9A"u8), part.IndexOfAnyExcept((byte)'a'), chars.Count('a')));
        Note("compare", (part.SequenceEqual(changed), Math.Sign(part.SequenceCompareTo(changed)), part.CommonPrefixLength(changed), string.CompareOrdinal(text, text.ToLower())));
        Note("digits", Convert.ToHexString(part) + Convert.ToBase64String(part) + new BigInteger(part) * new BigInteger(changed) / 7);
        Note("edit", text.Replace('a', 'b').Replace("bb", "c").Trim() + text.Split('a').Length);
        Note("bits", new BitArray(changed).Xor(new BitArray(part.ToArray())).Not().LeftShift(length));
        part.Reverse();
        part[..(part.Length / 3)].Clear();
        MemoryMarshal.Cast<byte, short>(part[(part.Length / 2)..]).Fill(0x1234);
        Note("fill", bytes);
    }
}
foreach (var (name, sum) in sums)
    Console.WriteLine($"{name} {sum}");
