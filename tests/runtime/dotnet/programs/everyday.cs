// Text, numbers, collections, LINQ, records, enums and delegates.
using System.Collections.Immutable;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

Console.WriteLine($"{0.1 + 0.2} {1e21} {1.5f:F3} {1234567.891m:N2} {255:X4} {Int128.MaxValue} {(Half)0.1}");
Console.WriteLine(BigInteger.Pow(7, 60) + " " + double.Parse("2.5e-3") + " " + Math.Round(2.5) + " " + Math.Log2(8));
Console.WriteLine(new DateTime(2024, 2, 29, 13, 5, 0).AddYears(1).ToString("o") + " " + TimeSpan.FromMinutes(135));
Console.WriteLine(string.Join("|", " a, b ,,c ".Split(',', StringSplitOptions.TrimEntries)) + "żółw".ToUpperInvariant());
Console.WriteLine(Convert.ToHexString(Encoding.UTF8.GetBytes("naïve €")) + Convert.ToBase64String([1, 2, 3, 4]));
Console.WriteLine(new StringBuilder().Append('x', 40).Insert(3, 12.5).Replace("xx", "y").AppendFormat("{0,6}", 7));
Console.WriteLine(Regex.Replace("one 22 three 4444", @"\d+", m => $"<{m.Length}>"));
Console.WriteLine(Convert.ToHexString(SHA256.HashData(new byte[3000])) + Convert.ToHexString(MD5.HashData([])));
using var sha = SHA384.Create();
Console.WriteLine(Convert.ToHexString([.. sha.ComputeHash([1]), .. sha.ComputeHash(new MemoryStream(new byte[9000]))]));

var numbers = Enumerable.Range(0, 500).Select(i => i * 7919 % 503).ToList();
numbers.Sort();
Console.WriteLine(string.Join(" ", numbers.GroupBy(n => n % 5).OrderByDescending(g => g.Sum()).Select(g => (g.Key, g.Max()))));
var ages = new Dictionary<Point, string> { [new(1, 2)] = "a", [new(3, 4)] = "b" };
Console.WriteLine(ages[new(3, 4)] + new SortedSet<int>(numbers).GetViewBetween(10, 20).Count + ImmutableList.Create(1, 2).Add(3)[2]);
string[] words = ["b", "B", "ab", "Ab", "aB", "a b", "a-b", "a1", "a", "", "10", "9", "Zoë", "zebra", "a-c"];
Console.WriteLine(string.Join("|", words.Order()) + string.Compare("a", "B") + string.Compare("a", "A", true));
Console.WriteLine(string.Concat(Enumerable.Range(' ', 95).Select(c => $"{(char)c}").Order()));
Console.WriteLine(DateTime.Parse("1977-01-02") - DateTime.Parse("3 march 1975 4:05 pm"));
Console.WriteLine("é".Normalize(NormalizationForm.FormD).Length + " " + "e\u0301".IsNormalized());
Environment.SetEnvironmentVariable("EMPTY", "");
Console.WriteLine(Environment.GetEnvironmentVariable("EMPTY") == "");
IList<int> list = new[] { 5, 6, 7 };
Console.WriteLine(list.IndexOf(7) + " " + list.Count + " " + Sum<decimal>([1.5m, 2]) + " " + new Vector3(1, 2, 2).Length());

var ann = new Person("Ann", Days.Monday | Days.Friday);
Console.WriteLine(ann + " " + (ann == ann with { }) + " " + Enum.Parse<Days>("Friday") + " " + (Days)64);
Console.WriteLine(string.Join(",", Enum.GetNames<Days>()) + new Plain { A = 1, B = "x" }.Equals(new Plain { A = 1, B = "x" }));
Console.WriteLine(new HashSet<Plain> { new() { B = "x" }, new() { B = "x" }, new() { A = 2 } }.Count);

Action chain = null;
for (int i = 0; i < 5; i++) {
    int copy = i;
    chain += () => Console.Write(copy);
}
chain -= (Action)chain.GetInvocationList()[1];
chain();
Func<string, int> parse = int.Parse;
Console.WriteLine($" {parse.Method.Name} {parse.Target is null} {parse == new Func<string, int>(int.Parse)}");

var table = new ConditionalWeakTable<object, object>();
var (key, kept, lost) = Fill(table);
GC.Collect();
Console.WriteLine($"{kept.IsAlive} {lost.IsAlive} {table.TryGetValue(key, out _)}");

static T Sum<T>(T[] values) where T : INumber<T> => values.Aggregate(T.Zero, (a, b) => a + b);

[MethodImpl(MethodImplOptions.NoInlining)]
static (object, WeakReference, WeakReference) Fill(ConditionalWeakTable<object, object> table) {
    object key = new(), kept = new(), dying = new(), lost = new[] { dying };
    table.Add(key, kept);
    table.Add(dying, lost);
    return (key, new(kept), new(lost));
}

record struct Point(int X, int Y);
record Person(string Name, Days Free);
struct Plain { public int A; public string B; }
[Flags] enum Days : short { None, Monday, Tuesday, Friday = 16 }
