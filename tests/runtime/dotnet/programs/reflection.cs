// Types, members and attributes, and the libraries that are built on them.
using System.Linq.Expressions;
using System.Reflection;
using System.Reflection.Emit;
using System.Text.Json;
using System.Text.Json.Serialization;

foreach (Type type in new[] { typeof(int?), typeof(List<>), typeof(int[,]), typeof(byte*), typeof(Shape.Kind), typeof(Dictionary<string, Shape[]>) })
    Console.WriteLine($"{type} {type.Name} {type.BaseType} {type.IsValueType} {type.IsGenericType} {type.GetElementType()} {type.FullName}");
foreach (MemberInfo member in typeof(Shape).GetMembers().OrderBy(m => m.ToString(), StringComparer.Ordinal))
    Console.WriteLine($"{member.MemberType} {member} {member.DeclaringType}");

var shape = (Shape)Activator.CreateInstance(typeof(Shape));
typeof(Shape).GetProperty("Name").SetValue(shape, "square");
typeof(Shape).GetField("Sides").SetValue(shape, 4);
object[] arguments = [2.5, null];
Console.WriteLine(typeof(Shape).GetMethod("Scale").Invoke(shape, arguments) + " " + arguments[1]);
Console.WriteLine(typeof(Shape).GetMethod("Twice").MakeGenericMethod(typeof(char)).Invoke(null, ['c']));
Console.WriteLine(typeof(Shape).GetProperty("Name").GetMethod.CreateDelegate<Func<Shape, string>>()(shape));
Console.WriteLine(typeof(Shape).GetCustomAttribute<NoteAttribute>() is { Text: "flat", Rank: 2 });
Console.WriteLine(typeof(Shape).GetMethod("Many").Invoke(null, [1, "b", 2.5, 3, 4L, Shape.Kind.Flat]));
TypedReference reference = __makeref(shape);
Console.WriteLine(__reftype(reference));
Console.WriteLine(Type.GetType("System.Collections.Generic.List`1[[System.Int32]]") == typeof(List<int>));
Console.WriteLine(Assembly.GetExecutingAssembly() == typeof(Shape).Assembly);
typeof(Shape).GetField("maybe", BindingFlags.IgnoreCase | BindingFlags.Public | BindingFlags.Instance).SetValue(shape, 3);
Console.WriteLine(shape.Maybe + " " + typeof(int[,]).GetConstructors().Length);
Console.WriteLine(typeof(List<int>).GetInterfaceMap(typeof(IEnumerable<int>)).TargetMethods[0].Name);
Console.WriteLine(typeof(Shape).GetProperty("Name").GetCustomAttribute<JsonIgnoreAttribute>().Condition);
Console.WriteLine(MethodBase.GetCurrentMethod().Name + AppDomain.CurrentDomain.GetAssemblies().Contains(typeof(Shape).Assembly));

string json = JsonSerializer.Serialize(new Order(7, ["a", "b"], 1.25m));
Console.WriteLine(json + JsonSerializer.Deserialize<Order>(json).Items[1]);
Expression<Func<int, int>> square = x => x * x + 1;
Console.WriteLine(square + " " + square.Compile()(6));

dynamic loose = shape;
Console.WriteLine(loose.Name.Length * loose.Sides + " " + loose.Scale(2, out string scaled) + scaled);

var factorial = new DynamicMethod("Factorial", typeof(long), [typeof(int)]);
ILGenerator il = factorial.GetILGenerator();
Label deeper = il.DefineLabel();
il.DeclareLocal(typeof(List<Shape>[,]));
il.Emit(OpCodes.Ldarg_0);
il.Emit(OpCodes.Brtrue, deeper);
il.EmitWriteLine("bottom");
il.Emit(OpCodes.Ldc_I8, 1L);
il.Emit(OpCodes.Ret);
il.MarkLabel(deeper);
foreach (OpCode code in new[] { OpCodes.Ldarg_0, OpCodes.Conv_I8, OpCodes.Ldarg_0, OpCodes.Ldc_I4_1, OpCodes.Sub })
    il.Emit(code);
il.Emit(OpCodes.Call, factorial);
il.Emit(OpCodes.Mul);
il.Emit(OpCodes.Ret);
Console.WriteLine(factorial.CreateDelegate<Func<int, long>>()(20) + " " + factorial.Invoke(null, [5]));

record Order(int Id, List<string> Items, decimal Price);
class NoteAttribute(string text) : Attribute { public string Text => text; public int Rank { get; set; } }
[Note("flat", Rank = 2)]
class Shape {
    public enum Kind { Flat }
    public const int Most = 9;
    public int Sides;
    public int? Maybe;
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
    public string Name { get; set; }
    public event Action Changed;
    public double Scale(double by, out string name) { name = Name; return by * Sides; }
    public static (T, T) Twice<T>(T value) => (value, value);
    public static string Many(int a, string b, double c, int? d, long e, Kind f) {
        GC.Collect();
        return $"{a}{b}{c}{d}{e}{f}";
    }
}
